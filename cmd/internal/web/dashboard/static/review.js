// The address names the case on show and its version, so that a redraw brings nothing else under the keys.
function hold() {
  const address = document.getElementById("case")?.dataset.address
  if (address) history.replaceState(null, "", address)
}

hold()
document.addEventListener("redrawn", hold)

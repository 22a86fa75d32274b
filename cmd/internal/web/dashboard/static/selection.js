// Ticked rows. Each .tick belongs to the form #selection, which shows while any is ticked. #select-all ticks them all.
// In that form, [data-count] shows how many are, and [data-confirm-count] asks first, with # for their number.

const ticks = () => [...document.querySelectorAll(".tick")]
let lastTicked

function showCount() {
  const count = ticks().filter((tick) => tick.checked).length
  for (const blank of document.querySelectorAll("#selection [data-count]")) blank.textContent = `${count} selected`
  for (const button of document.querySelectorAll("#selection [data-confirm-count]")) {
    button.dataset.confirm = button.dataset.confirmCount.replace("#", count)
  }
  const all = document.getElementById("select-all")
  if (!all) return
  all.checked = count > 0 && count === ticks().length
  all.indeterminate = count > 0 && !all.checked
}

function tickRange(from, to) {
  const all = ticks()
  const [first, last] = [all.indexOf(from), all.indexOf(to)].sort((a, b) => a - b)
  if (first < 0) return
  for (const tick of all.slice(first, last + 1)) tick.checked = to.checked
}

addEventListener("click", ({ target, shiftKey }) => {
  if (target.id === "select-all") {
    for (const tick of ticks()) tick.checked = target.checked
  } else if (target.matches(".tick")) {
    if (shiftKey) tickRange(lastTicked, target)
    lastTicked = target
  } else {
    return
  }
  showCount()
})

addEventListener("reset", ({ target }) => {
  if (target.getAttribute("id") !== "selection") return
  for (const tick of ticks()) tick.checked = false // the event comes before the browser does that
  showCount()
})

document.addEventListener("redrawn", showCount)
showCount() // a browser may restore ticks on a reload

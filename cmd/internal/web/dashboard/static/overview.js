// Health is checked in the background, so the page looks again while that is under way.
import { redraw } from "./live.js"

let timer
function lookAgain() {
  clearTimeout(timer)
  if (document.querySelector("[data-renewing]")) timer = setTimeout(redraw, 200)
}

document.addEventListener("redrawn", lookAgain)
lookAgain()

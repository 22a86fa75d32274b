// The board: paging a column, keys across the columns, and dragging.
import { redraw } from "./live.js"

const $ = (id) => document.getElementById(id)
const all = (selector, within = document) => [...within.querySelectorAll(selector)]

addEventListener("click", (event) => {
  const step = event.target.closest(".steps a")
  if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault() // so that the other lists, and the focus, stay where they are
  const list = step.closest("section")
  history.replaceState(null, "", step.href)
  redraw().then(() => list.querySelector("[data-item]")?.focus())
})

function cross(step) {
  const lanes = all(".lane").filter((lane) => lane.querySelector(".task"))
  const card = document.activeElement.closest(".task")
  const lane = lanes[card ? lanes.indexOf(card.closest(".lane")) + step : 0]
  const cards = lane ? all(".task", lane) : []
  const row = card ? [...card.parentElement.children].indexOf(card) : 0
  cards[Math.min(row, cards.length - 1)]?.focus()
}

addEventListener("keydown", (event) => {
  const { key, target } = event
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || target.closest("input, dialog")) return
  const card = target.closest(".task")
  if (key === "h" || (card && key === "ArrowLeft")) cross(-1)
  else if (key === "l" || (card && key === "ArrowRight")) cross(1)
  else if (card && key === "ArrowUp") card.previousElementSibling?.focus()
  else if (card && key === "ArrowDown") card.nextElementSibling?.focus()
  else if (key === "[") target.closest("section")?.querySelector("[rel=prev]")?.click()
  else if (key === "]") target.closest("section")?.querySelector("[rel=next]")?.click()
  else return
  event.preventDefault()
})

let dragged // the id of the card

// moveButton is the dragged card's own button that moves it to a lane, if it has one.
function moveButton(lane) {
  const card = $(dragged)
  if (!lane || !card || lane.contains(card)) return null
  return card.querySelector(`[data-to="${lane.id}"]`)
}

function highlight(target) {
  for (const lane of all(".lane")) lane.classList.toggle("over", lane === target)
}

addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = target.matches?.(".task") ? target.id : undefined
  if (dragged) dataTransfer.setData("text/plain", dragged)
})
addEventListener("dragover", (event) => {
  const lane = event.target.closest(".lane")
  const canDrop = Boolean(moveButton(lane))
  highlight(canDrop ? lane : null)
  if (canDrop) event.preventDefault()
})
addEventListener("drop", (event) => {
  const button = moveButton(event.target.closest(".lane"))
  if (!button) return
  event.preventDefault()
  button.click()
})
addEventListener("dragend", () => {
  dragged = undefined
  highlight(null)
})

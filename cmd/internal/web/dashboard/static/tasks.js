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
  else if (key === "[" || key === "]") target.closest("section")?.querySelector(key === "[" ? "[rel=prev]" : "[rel=next]")?.click()
  else return
  event.preventDefault()
})

let dragged
const moveTo = (lane) => (lane && !lane.contains($(dragged)) ? $(dragged)?.querySelector(`[data-to="${lane.id}"]`) : null)
const mark = (over) => all(".lane").forEach((lane) => lane.classList.toggle("over", lane === over))

addEventListener("dragstart", ({ target, dataTransfer }) => {
  dragged = target.matches?.(".task") ? target.id : undefined
  if (dragged) dataTransfer.setData("text/plain", dragged)
})
addEventListener("dragover", (event) => {
  const lane = event.target.closest(".lane")
  mark(moveTo(lane) && lane)
  if (moveTo(lane)) event.preventDefault()
})
addEventListener("drop", (event) => {
  const button = moveTo(event.target.closest(".lane"))
  if (button) event.preventDefault(), button.click()
})
addEventListener("dragend", () => mark((dragged = undefined)))

// The board: dialogs that all cards share, keys across its columns, and dragging.
import { redraw } from "./live.js"

const $ = (id) => document.getElementById(id)
const all = (selector, within = document) => [...within.querySelectorAll(selector)]

let asked = {} // what the open dialog was filled with

function ask(dialog, task) {
  const form = dialog.querySelector("form")
  if (form.elements.id.value !== task.id) form.reset() // a draft outlives a stray Escape
  asked = {}
  for (const [name, value] of Object.entries(task)) {
    const field = form.elements[name]
    if (!field) continue
    field.value = value
    asked[name] = field.value
  }
  for (const blank of all("[data-fill]", form)) blank.textContent = task[blank.dataset.fill]
  dialog.showModal()
  dialog.addEventListener("close", () => $(task.id)?.focus(), { once: true })
}

addEventListener("click", (event) => {
  const button = event.target.closest("[data-ask]")
  if (button) return ask($(button.dataset.ask), { ...button.form.dataset })
  const step = event.target.closest(".steps a")
  if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault() // so that the other lists, and the focus, stay where they are
  const list = step.closest("section")
  history.replaceState(null, "", step.href)
  redraw().then(() => list.querySelector("[data-item]")?.focus())
})

// An edit sends only what the person changed.
addEventListener("formdata", ({ target, formData }) => {
  if (!target.closest("#edit")) return
  for (const [name, value] of Object.entries(asked)) if (name !== "id" && target.elements[name].value === value) formData.delete(name)
}, true)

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

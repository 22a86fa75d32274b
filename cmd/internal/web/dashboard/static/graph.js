// Zooms and pans the page's [data-graph]. The view is kept here, so that a redraw can change the graph without losing the place.
// Inside [data-scrolls], the wheel is left to the page unless Ctrl is held.

let view // the subject, the spot in the middle, and the scale; unset until the person moves it
let drag

const clamp = (value, least, most) => Math.max(least, Math.min(most, value))
const frame = () => document.querySelector("[data-graph]")
const canvas = () => frame()?.querySelector("svg")

// fitted is the view that shows the whole graph, unless that takes a scale below minScale.
function fitted(minScale) {
  const { graph, width, height } = frame().dataset
  const room = canvas().getBoundingClientRect()
  const scale = clamp(Math.min(room.width / width, room.height / height), minScale, 1.1)
  return { graph, x: width / 2, y: height / 2, scale }
}

const readableScale = 0.75
const current = () => (view?.graph === frame().dataset.graph ? view : fitted(readableScale))

function show() {
  if (!frame()) return
  const { x, y, scale } = current()
  const { width, height } = canvas().getBoundingClientRect()
  canvas().setAttribute("viewBox", [x - width / scale / 2, y - height / scale / 2, width / scale, height / scale].join(" "))
}

function pan(right, down) {
  const now = current()
  view = { ...now, x: now.x + right / now.scale, y: now.y + down / now.scale }
  show()
}

// offset is how far a point of the window lies from the middle of the canvas.
function offset(x, y) {
  const room = canvas().getBoundingClientRect()
  return [x - room.x - room.width / 2, y - room.y - room.height / 2]
}

function zoom(factor, [right, down] = [0, 0]) {
  pan(right, down)
  view.scale = clamp(view.scale * factor, 0.15, 4)
  pan(-right, -down)
}

// light picks out a box with its arrows and neighbours.
function light(target) {
  const at = target.closest?.("[data-box]:not(.centre)")?.dataset.box
  const near = new Set()
  for (const arrow of document.querySelectorAll(".arrow")) {
    const { from, to } = arrow.dataset
    if (arrow.classList.toggle("lit", at === from || at === to)) near.add(from).add(to)
  }
  for (const box of document.querySelectorAll("[data-box]")) box.classList.toggle("lit", near.has(box.dataset.box))
}

addEventListener("wheel", (event) => {
  if (!canvas()?.contains(event.target) || (frame().closest("[data-scrolls]") && !event.ctrlKey)) return
  event.preventDefault()
  const speed = event.ctrlKey ? 5 : 1 // a pinch comes with ctrlKey
  const distance = clamp(event.deltaY * speed, -100, 100)
  zoom(Math.exp(-distance / 500), offset(event.x, event.y))
}, { passive: false })

addEventListener("pointerdown", (event) => {
  const startsDrag = event.button === 0 && canvas()?.contains(event.target)
  drag = startsDrag ? { x: event.x, y: event.y } : undefined
})
addEventListener("pointermove", ({ x, y, buttons, pointerId }) => {
  if (!drag || !buttons || !frame()) return
  if (!drag.moving && Math.hypot(x - drag.x, y - drag.y) < 4) return // it may still be a click
  canvas().setPointerCapture(pointerId) // so that the drag ends in no click on a link
  pan(drag.x - x, drag.y - y)
  drag = { x, y, moving: true }
})
addEventListener("dragstart", (event) => {
  if (canvas()?.contains(event.target)) event.preventDefault()
})
addEventListener("pointerover", ({ target }) => light(target))

addEventListener("click", ({ target }) => {
  const factor = target.closest("[data-zoom]")?.dataset.zoom
  if (factor === "0") view = fitted(0)
  if (factor) zoom(Number(factor) || 1)
})

addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key]
  if (!step || event.altKey || event.metaKey || !frame()?.contains(event.target)) return
  event.preventDefault()
  pan(...step)
})

addEventListener("focusin", ({ target }) => {
  light(target)
  if (!canvas()?.contains(target) || !target.matches("a:focus-visible")) return
  const room = canvas().getBoundingClientRect()
  const box = target.getBoundingClientRect()
  const isCutOff = box.left < room.left || box.right > room.right || box.top < room.top || box.bottom > room.bottom
  if (isCutOff) pan(...offset(box.x + box.width / 2, box.y + box.height / 2))
})

addEventListener("resize", show)
document.addEventListener("redrawn", () => {
  show()
  light(document.querySelector("[data-box]:hover") ?? document.activeElement)
})
show()

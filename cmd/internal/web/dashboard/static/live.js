// Keeps <main> and the Undo button up to date with the server, and leaves alone what the person is doing in it.
// After each redraw the document gets a "redrawn" event. [data-keep] is left to the page's own script.
import { isHeld, keepingPlace, released } from "./hold.js"

let drawing, latest

// redraw ends once the page is drawn, by this call or by a later one that took over.
export function redraw({ isUnasked = false } = {}) {
  drawing?.abort()
  drawing = new AbortController()
  const { signal } = drawing
  latest = draw(signal, isUnasked).then((outcome) => (signal.aborted ? latest : outcome))
  return latest
}

async function draw(signal, isUnasked) {
  try {
    const response = await fetch(location.href, { signal })
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html")
    if (!fresh.querySelector("main") || signal.aborted) return
    if (isUnasked && isHeld()) return "held" // the person has begun to point since it was fetched
    if ((response.redirected || !response.ok) && isWriting()) return // another page in its place would take the text along
    if (response.redirected) return location.assign(response.url)
    const update = (selector) => morph(document.querySelector(selector), fresh.querySelector(selector))
    keepingPlace(() => keepingFocus(() => update("main")))
    update("#undo")
    document.body.dataset.revision = fresh.body.dataset.revision
    document.dispatchEvent(new Event("redrawn"))
  } catch (error) {
    const isCutShort = error.name === "AbortError" // by a later redraw, or by Firefox as the page is left
    if (!(error instanceof TypeError || isCutShort)) throw error // the dot shows a server that is gone
  }
}

const isWriting = () => document.querySelector("main dialog[open], main textarea:focus")

// keepingFocus keeps the focus on an item that moves. If the item goes, the next one gets the focus only if
// the person's own form removed it. Otherwise a key that was meant for one item would act on another.
function keepingFocus(change) {
  const items = () => [...document.querySelectorAll("[data-item]")]
  const item = document.activeElement.closest("[data-item]")
  const at = items().indexOf(item)
  const settled = document.querySelector("form[aria-busy]")
  change()
  if (!item || document.activeElement !== document.body) return
  const sameItem = items().find(({ id }) => id && id === item.id)
  if (sameItem) sameItem.focus()
  else if (settled) (items()[at] ?? items().at(-1))?.focus()
}

const isSame = (a, b) => a.nodeName === b.nodeName && a.getAttribute?.("id") === b.getAttribute?.("id")

// isBeingChosen is true for a select in an unsent form that the person has changed, or is in.
function isBeingChosen(field) {
  if (!field.matches("[method=post]:not([aria-busy]) select")) return false
  return !field.selectedOptions[0]?.defaultSelected || field.form.contains(document.activeElement)
}

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue
    return
  }
  if (old.matches("dialog[open]") || (old.matches("[data-keep]") && old.dataset.keep === fresh.dataset.keep)) return
  morphAttributes(old, fresh)

  // A choice is of a value, not of a place in a list that may grow.
  const chosen = isBeingChosen(old) ? old.value : undefined
  morphChildren(old, fresh)
  if (chosen !== undefined) old.value = chosen
}

function morphAttributes(old, fresh) {
  const isLocal = (name) => name === "aria-busy" || (name === "open" && old.matches("details"))
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isLocal(name)) old.removeAttribute(name)
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !isLocal(name)) old.setAttribute(name, value)
  }
}

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes]
  for (const child of [...old.children]) {
    if (child.hasAttribute("id") && !wanted.some((node) => isSame(node, child))) child.remove()
  }
  let next = old.firstChild
  for (const node of wanted) {
    let match = next
    while (match && node.nodeType === Node.ELEMENT_NODE && !isSame(match, node)) match = match.nextSibling
    if (!match || !isSame(match, node)) {
      old.insertBefore(node, next)
      continue
    }
    while (next !== match) next = drop(next) // moving an element would take the focus from it
    morph(match, node)
    next = match.nextSibling
  }
  while (next) next = drop(next)
}

function drop(node) {
  const next = node.nextSibling
  node.remove()
  return next
}

// follow listens only while the page is in view, since a browser has few connections to a host.
export function follow() {
  let stream
  let busy = false
  let { revision } = document.body.dataset
  let drawn = revision
  let isLive = true
  let isWaiting = false
  const show = () => {
    const dot = document.getElementById("live")
    const isBehind = isWaiting && revision !== document.body.dataset.revision // the person's own change is drawn at once
    dot.classList.toggle("off", !isLive)
    dot.classList.toggle("waiting", isLive && isBehind)
    if (!isLive) dot.textContent = "Offline"
    else dot.textContent = isBehind ? "Paused" : "Live"
  }
  const catchUp = async () => {
    if (busy) return
    busy = true
    while (drawn !== revision) {
      isWaiting = isHeld()
      show()
      await released()
      await latest // so as not to take over from a redraw that the person asked for, which is never held
      isWaiting = false
      show()
      const wanted = revision
      if ((await redraw({ isUnasked: true })) !== "held") drawn = wanted
    }
    busy = false
  }
  const listen = () => {
    stream?.close()
    if (document.hidden) return
    stream = new EventSource(document.body.dataset.changes)
    stream.onerror = () => {
      isLive = false
      show()
    }
    stream.onmessage = ({ data }) => {
      revision = data
      isLive = true
      show()
      catchUp()
    }
  }
  document.addEventListener("redrawn", show)
  document.addEventListener("visibilitychange", listen)
  addEventListener("pagehide", () => stream?.close())
  setInterval(() => document.hidden || isHeld() || redraw(), 60_000) // for times and health, which change without a write
  listen()
}

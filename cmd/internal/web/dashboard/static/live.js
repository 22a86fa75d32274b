// Keeps <main> level with the server, and leaves alone what the person is doing in it.
// After each redraw the document gets a "redrawn" event. [data-keep] is left to the page's own script.

let drawing, latest

// redraw ends once the page is drawn, by this call or by a later one that took over.
export function redraw() {
  drawing?.abort()
  const { signal } = (drawing = new AbortController())
  return (latest = draw(signal).then(() => signal.aborted && latest))
}

async function draw(signal) {
  try {
    const response = await fetch(location.href, { signal })
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main")
    if (!fresh || signal.aborted) return
    if ((response.redirected || !response.ok) && isWriting()) return // another page in its place would take the text along
    if (response.redirected) return location.assign(response.url)
    keepingFocus(() => morph(document.querySelector("main"), fresh))
    document.dispatchEvent(new Event("redrawn"))
  } catch (error) {
    if (!(error instanceof TypeError || signal.aborted)) throw error // the dot shows a server that is gone
  }
}

const isWriting = () => document.querySelector("main dialog[open], main textarea:focus")

// keepingFocus follows an item that moves. The next takes its place only if the person settled it: else a key meant for the one would act on the other.
function keepingFocus(change) {
  const items = () => [...document.querySelectorAll("[data-item]")]
  const item = document.activeElement.closest("[data-item]")
  const at = items().indexOf(item)
  const settled = document.querySelector("form[aria-busy]")
  change()
  if (!item || document.activeElement !== document.body) return
  const heir = items().find(({ id }) => id && id === item.id) ?? (settled && (items()[at] ?? items().at(-1)))
  heir?.focus()
}

const isSame = (a, b) => a.nodeName === b.nodeName && a.getAttribute?.("id") === b.getAttribute?.("id")

const isBeingChosen = (field) =>
  field.matches("[method=post]:not([aria-busy]) select") && (!field.selectedOptions[0]?.defaultSelected || field.form.contains(document.activeElement))

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue
    return
  }
  if (old.matches("dialog[open]") || (old.matches("[data-keep]") && old.dataset.keep === fresh.dataset.keep)) return
  const ours = (name) => name === "aria-busy" || (name === "open" && old.matches("details"))
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && !ours(name)) old.removeAttribute(name)
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value && !ours(name)) old.setAttribute(name, value)

  // A choice is of a value, not of a place in a list that may grow.
  const chosen = isBeingChosen(old) ? old.value : undefined
  morphChildren(old, fresh)
  if (chosen !== undefined) old.value = chosen
}

function morphChildren(old, fresh) {
  const wanted = [...fresh.childNodes]
  for (const child of [...old.children]) if (child.hasAttribute("id") && !wanted.some((node) => isSame(node, child))) child.remove()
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
  let stream, busy, { revision } = document.body.dataset
  let drawn = revision
  const show = (live) => {
    const dot = document.getElementById("live")
    dot.classList.toggle("off", !live)
    dot.textContent = live ? "Live" : "Offline"
  }
  const catchUp = async () => {
    if (busy) return
    for (busy = true; drawn !== revision; await redraw()) drawn = revision
    busy = false
  }
  const listen = () => {
    stream?.close()
    if (document.hidden) return
    stream = new EventSource(document.body.dataset.changes)
    stream.onerror = () => show(false)
    stream.onmessage = ({ data }) => {
      revision = data
      show(true)
      catchUp()
    }
  }
  document.addEventListener("visibilitychange", listen)
  addEventListener("pagehide", () => stream?.close())
  setInterval(() => document.hidden || redraw(), 60_000) // for times and health, which change without a write
  listen()
}

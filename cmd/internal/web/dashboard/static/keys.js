// The keyboard. [data-key] names the keys that press an element, such as "e" or "g m". j and k move among
// [data-item]s, which need tabindex="-1"; a key inside one counts only while that one has the focus.

const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const isField = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])")
let leader = "" // "g " after g was pressed, which starts a pair of keys

function move(step) {
  const items = all("[data-item]").filter((item) => item.checkVisibility())
  const at = items.indexOf(document.activeElement.closest("[data-item]"))
  items[at < 0 ? 0 : at + step]?.focus()
}

// find prefers an element that acts on the ticked rows, then one in the focused item, then one outside any item.
// With a dialog open, it looks only there.
function find(keys) {
  const dialog = all("dialog[open]").at(-1)
  const matches = all("[data-key]", dialog)
    .filter((element) => element.dataset.key === keys)
    .filter((element) => dialog || !element.closest("dialog"))
  const item = document.activeElement.closest("[data-item]")
  const inItem = matches.find((element) => item && element.closest("[data-item]") === item)
  if (!dialog && document.querySelector(".tick:checked")) {
    const onTicked = matches.find((element) => element.closest("#selection"))
    if (onTicked) return onTicked
  }
  return inItem ?? matches.find((element) => !element.closest("[data-item], #selection") && !element.matches(".tick"))
}

function press(element) {
  if (isField(element)) element.focus()
  else element.click()
  if (element.matches("summary")) element.focus()
}

function runShortcut(event) {
  const keys = leader + (event.key === " " ? "Space" : event.key)
  leader = keys === "g" ? "g " : ""
  const element = event.repeat ? undefined : find(keys) // a held key must not settle a whole queue
  if (element) {
    press(element)
    event.preventDefault()
  } else if ((keys === "j" || keys === "k") && !document.querySelector("dialog[open]")) {
    move(keys === "j" ? 1 : -1)
    event.preventDefault()
  }
}

addEventListener("keydown", (event) => {
  const { key, target } = event
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    if (isField(target) || target.closest("dialog")) target.form?.requestSubmit(target.form.querySelector("button:not([type])"))
    return
  }
  if (key === "Escape") {
    for (const menu of all(".menu[open]")) menu.open = false
    if (isField(target) && !target.closest("dialog")) return target.blur()
  }
  if (key === "ArrowDown" && target.matches("[type=search]:not([list])")) {
    event.preventDefault()
    move(1)
    return
  }
  if (isField(target) || event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return
  if ((key === "Enter" || key === " ") && !target.matches("[data-item]")) return
  runShortcut(event)
})

function labelOf(element) {
  const nodes = [...element.childNodes].filter((node) => node.nodeName !== "KBD")
  const text = nodes.map((node) => node.textContent).join("")
  return element.title || element.ariaLabel || text.trim()
}

function create(tag, ...children) {
  const element = document.createElement(tag)
  element.append(...children)
  return element
}

// The help lists the shortcuts that are on the page now.
document.getElementById("help").addEventListener("click", () => {
  const labels = new Map()
  if (all("[data-item]").length) {
    labels.set("j", "Next item")
    labels.set("k", "Previous item")
  }
  for (const element of [...all("main [data-key]"), ...all("#undo [data-key], .side [data-key]")]) {
    if (!labels.has(element.dataset.key)) labels.set(element.dataset.key, labelOf(element))
  }

  const list = document.querySelector(".keys")
  list.replaceChildren()
  for (const [keys, label] of labels) {
    const keycaps = keys.split(" ").map((key) => create("kbd", key))
    list.append(create("dt", ...keycaps), create("dd", label))
  }
  document.getElementById("keys").showModal()
})

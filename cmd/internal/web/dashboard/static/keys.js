// The keyboard. [data-key] names the keys that press an element, such as "e" or "g m". j and k move among
// [data-item]s, which need tabindex="-1"; a key inside one counts only while that one has the focus.

const all = (selector, within = document) => [...within.querySelectorAll(selector)]
const isField = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio])")
let leader = ""

function move(step) {
  const items = all("[data-item]").filter((item) => item.checkVisibility())
  const at = items.indexOf(document.activeElement.closest("[data-item]"))
  items[at < 0 ? 0 : at + step]?.focus()
}

function find(keys) {
  const dialog = all("dialog[open]").at(-1)
  const item = document.activeElement.closest("[data-item]")
  const matches = all("[data-key]", dialog).filter((element) => element.dataset.key === keys && (dialog || !element.closest("dialog")))
  return matches.find((element) => item && element.closest("[data-item]") === item) ?? matches.find((element) => !element.closest("[data-item]"))
}

addEventListener("keydown", (event) => {
  const { key, target } = event
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return (isField(target) || target.closest("dialog")) && target.form?.requestSubmit()
  if (key === "Escape") {
    for (const menu of all(".menu[open]")) menu.open = false
    if (isField(target) && !target.closest("dialog")) target.blur()
  }
  if (key === "ArrowDown" && target.matches("[type=search]:not([list])")) return event.preventDefault(), move(1)
  if (isField(target) || event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return
  if (key === "Enter" && !target.matches("[data-item]")) return
  const keys = leader + key
  leader = keys === "g" ? "g " : ""
  const element = event.repeat ? undefined : find(keys) // a held key must not settle a whole queue
  if (element) isField(element) ? element.focus() : element.click()
  else if ((keys === "j" || keys === "k") && !document.querySelector("dialog[open]")) move(keys === "j" ? 1 : -1)
  else return
  if (element?.matches("summary")) element.focus()
  event.preventDefault()
})

document.getElementById("help").addEventListener("click", () => {
  const meanings = new Map(all("[data-item]").length ? [["j", "Next item"], ["k", "Previous item"]] : [])
  for (const element of [...all("main [data-key]"), ...all(".side [data-key]")]) {
    const words = [...element.childNodes].filter((node) => node.nodeName !== "KBD").map((node) => node.textContent).join("").trim()
    if (!meanings.has(element.dataset.key)) meanings.set(element.dataset.key, element.title || element.ariaLabel || words)
  }
  const make = (tag, ...children) => {
    const element = document.createElement(tag)
    element.append(...children)
    return element
  }
  document.querySelector(".keys").replaceChildren(
    ...[...meanings].flatMap(([keys, meaning]) => [make("dt", ...keys.split(" ").map((key) => make("kbd", key))), make("dd", meaning)]),
  )
  document.getElementById("keys").showModal()
})

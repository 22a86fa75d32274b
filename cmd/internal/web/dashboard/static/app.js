// What every page does. Templates ask for it with attributes:
//
//   form[data-live]        redraws the page as its fields change
//   form[method=post]      is sent in the background; its answer is shown, and the page redrawn
//   [data-confirm=TEXT]    on a submit button, asks first, and quotes [data-quote]
//   [data-working=TEXT]    on a submit button, is shown until the answer comes
//   [data-copy=ID]         copies an element's text
//   [data-open], [data-close]   see dialogs.js
//   [data-key], [data-item]     see keys.js
import { redraw, follow } from "./live.js"
import { clearFault, showFault } from "./faults.js"
import "./dialogs.js"
import "./keys.js"
import "./selection.js"

const $ = (id) => document.getElementById(id)

let fading
export function notify(text, refused = false) {
  const notice = $("notice")
  notice.textContent = text.charAt(0).toUpperCase() + text.slice(1)
  notice.classList.toggle("refused", refused)
  notice.hidePopover() // so that it comes to lie above an open dialog
  notice.showPopover()
  clearTimeout(fading)
  fading = setTimeout(() => notice.hidePopover(), (refused ? 6000 : 2000) + 30 * text.length)
}

async function confirmed(button) {
  const dialog = $("confirm")
  $("confirm-question").textContent = button.dataset.confirm
  $("confirm-quote").textContent = button.dataset.quote ?? ""
  dialog.querySelector(".danger").textContent = button.firstChild.textContent.trim() || "Yes"
  dialog.returnValue = ""
  dialog.showModal()
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }))
  if (!dialog.open) $("confirm-quote").textContent = "" // it may be about to be forgotten
  return dialog.returnValue === "yes"
}

async function send(form, button) {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action")
  const body = new URLSearchParams(new FormData(form, button)) // now, since a redraw may change the form
  if (form.ariaBusy) return
  if (button?.dataset.confirm && !(await confirmed(button))) return
  form.ariaBusy = "true"
  if (button?.dataset.working) {
    notify(button.dataset.working)
    clearTimeout(fading)
  }
  const from = location.href
  try {
    const response = await fetch(action, { method: "POST", body, redirect: "error" })
    const refused = !response.ok || response.headers.has("Mesh-Refused")
    const isOfField = response.headers.get("Content-Type") === "application/json"
    clearFault(form)
    notify(isOfField ? showFault(form, await response.json()) : await response.text(), refused)
    if (refused) return await redraw() // which shows why, if something has changed
    form.closest("dialog")?.close()
    form.reset()
    const next = location.href === from && response.headers.get("Mesh-Next") // unless the person has moved on
    if (next) history.replaceState(null, "", next)
    await redraw()
    if (next) document.querySelector("form[data-live]")?.reset()
  } catch {
    notify("Mesh did not answer. Reload the page, or start `mesh dashboard` again.", true)
  } finally {
    form.ariaBusy = null
  }
}

function filter(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value))
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname)
  redraw()
}

addEventListener("submit", (event) => {
  const form = event.target
  if (form.matches("[method=post]")) send(form, event.submitter)
  else if (form.matches("[data-live]")) filter(form)
  else return
  event.preventDefault()
})

addEventListener("input", ({ target }) => {
  if (target.form?.matches("[data-live]")) filter(target.form)
})

addEventListener("click", (event) => {
  const { target } = event
  // By the second half of a double click, the next item may lie under the pointer.
  if (event.detail > 1 && target.closest("button")?.type === "submit") event.preventDefault()
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target)
  const copy = target.closest("[data-copy]")?.dataset.copy
  if (copy) copyText($(copy))
})

function copyText(element) {
  navigator.clipboard.writeText(element.textContent).then(
    () => notify("Copied"),
    () => notify("The browser did not allow copying", true),
  )
}

$("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches
  root.theme = dark ? "light" : "dark"
  document.cookie = `mesh-theme=${root.theme}; path=/; max-age=31536000; samesite=strict`
})

follow()

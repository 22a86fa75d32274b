// [data-open=ID] opens a dialog. [data-close] closes the one that it is in and drops what was typed, which Escape keeps.
//
// One dialog serves all the items of a page, so that what is being typed survives when its item moves or goes.
// Such a dialog has [data-keep], and its button has data-id. The button's data-values fill the fields, its data-NAME
// fills [data-fill=NAME], and its data-action is where the form goes. Only the fields that changed are sent, so that an
// edit leaves alone what others did meanwhile. What each was goes along, so that the engine can refuse to overwrite.

const filled = new WeakMap() // for each form, by field: its value as the server had it, and as the browser took that

const read = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value)

function fill(form, item) {
  if (form.elements.id.value !== item.id) form.reset()
  form.elements.id.value = item.id
  if (item.action) form.setAttribute("action", item.action)
  const start = filled.get(form) ?? new Map()
  for (const [name, was] of Object.entries(JSON.parse(item.values ?? "{}"))) {
    const field = form.elements[name]
    if (!field) continue
    const isDraft = start.has(name) && read(field) !== start.get(name).taken
    if (isDraft) continue
    if (field.type === "checkbox") field.checked = Boolean(was)
    else field.value = was
    start.set(name, { was, taken: read(field) })
  }
  filled.set(form, start)
  for (const blank of form.querySelectorAll("[data-fill]")) blank.textContent = item[blank.dataset.fill]
}

// noteSeen takes a newer value as the one that an edit starts from, once the person has been shown it.
export function noteSeen(form, name, was) {
  const start = filled.get(form)?.get(name)
  if (start) start.was = was
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-close]")) {
    target.closest("form").reset()
    target.closest("dialog").close()
  }
  const button = target.closest("[data-open]")
  if (!button) return
  const dialog = document.getElementById(button.dataset.open)
  if (button.dataset.id) fill(dialog.querySelector("form"), button.dataset)
  dialog.showModal()
  const item = button.closest("[data-item]")?.id
  const refocus = () => {
    if (!document.activeElement.closest("[data-item], dialog[open]")) document.getElementById(item)?.focus()
  }
  if (item) dialog.addEventListener("close", refocus, { once: true })
})

// Without a draft, a closed dialog has no use for the item's text, which may be forgotten next.
addEventListener("close", ({ target }) => {
  const form = target.querySelector("form")
  const start = filled.get(form)
  if (!start || target.open) return
  const fields = [...form.elements].filter((field) => field.name && field.type !== "hidden")
  const hasDraft = fields.some((field) => read(field) !== (start.get(field.name)?.taken ?? ""))
  if (!hasDraft) form.reset()
}, true)

addEventListener("reset", ({ target }) => filled.delete(target))

addEventListener("formdata", ({ target, formData }) => {
  for (const [name, { was, taken }] of filled.get(target) ?? []) {
    const value = read(target.elements[name])
    if (value === taken) formData.delete(name)
    else formData.set(name, value) // a box that was unticked would be left out
    formData.set(`was.${name}`, was)
  }
}, true)

// [data-open=ID] opens a dialog. [data-close] closes the one that it is in and drops what was typed, which Escape keeps.
//
// One dialog serves all the items of a page, so that what is being typed survives when its item moves or goes.
// Such a dialog has [data-keep], and its button has data-id. Each data-NAME on the button fills the field NAME,
// or [data-fill=NAME]. Only the fields that changed are sent, so that an edit leaves alone what others did meanwhile.

const filled = new WeakMap() // for each form, what its fields started as

const read = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value)

function fill(form, item) {
  if (filled.get(form)?.id !== item.id) form.reset()
  const before = filled.get(form) ?? {}
  const now = {}
  for (const [name, value] of Object.entries(item)) {
    const field = form.elements[name]
    if (!field) continue
    if (name in before && read(field) !== before[name]) {
      now[name] = before[name] // a draft
      continue
    }
    if (field.type === "checkbox") field.checked = Boolean(value)
    else field.value = value
    now[name] = read(field) // as the browser took it
  }
  filled.set(form, now)
  for (const blank of form.querySelectorAll("[data-fill]")) blank.textContent = item[blank.dataset.fill]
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

addEventListener("reset", ({ target }) => filled.delete(target))

addEventListener("formdata", ({ target, formData }) => {
  for (const [name, was] of Object.entries(filled.get(target) ?? {})) {
    const value = read(target.elements[name])
    if (value === was && name !== "id") formData.delete(name)
    else formData.set(name, value) // a box that was unticked would be left out
  }
}, true)

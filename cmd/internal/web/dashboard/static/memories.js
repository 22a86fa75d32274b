// One dialog edits any memory, so that what is being typed outlasts a row that moves or goes.
// Each field is sent with what it was, and the server changes only those that differ.

const hidden = (name, value) => Object.assign(document.createElement("input"), { type: "hidden", name, value })

addEventListener("click", ({ target }) => {
  const memory = target.closest("[data-edit]")?.dataset
  if (!memory) return
  const dialog = document.getElementById("edit")
  const { elements } = dialog.querySelector("form")
  const was = ["content", "type", "tags", "files", "ttl", "pinned", "local"].map((name) => {
    const field = elements[name]
    if (field.type === "checkbox") field.checked = Boolean(memory[name])
    else field.value = memory[name]
    return hidden(`was_${name}`, field.type === "checkbox" ? memory[name] : field.value) // as the browser took it
  })
  document.getElementById("was").replaceChildren(hidden("id", memory.edit), ...was)
  elements.type.options[0].hidden = true
  dialog.showModal()
})

// Shows a form's fault at its field, under the field's own label.
import { noteSeen } from "./dialogs.js"

export function clearFault(form) {
  form.querySelector(".fault")?.remove()
  form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid")
}

function create(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text })
}

// showFault returns the fault in words.
export function showFault(form, { field: name, predicate, message, now }) {
  const field = form.elements[name]
  const label = field?.labels?.[0]?.querySelector("span")?.firstChild.textContent.trim() ?? field?.ariaLabel
  if (!label) return message
  const text = `“${label}”${predicate}`
  field.setAttribute("aria-invalid", "true")
  field.focus()
  if (!form.closest("dialog")) return text // a redraw would take it away again

  const fault = create("div", "fault", "")
  fault.append(create("p", "", `${text}.`))
  if (now !== undefined) {
    const newer = create("p", "text newer", now || "(nothing)")
    newer.dir = "auto"
    fault.append(create("p", "", "It now says:"), newer, create("p", "", "Save again to replace that with yours."))
    noteSeen(form, name, now)
  }
  const row = field.closest("form > *")
  row.after(fault)
  return text
}

addEventListener("reset", ({ target }) => clearFault(target))

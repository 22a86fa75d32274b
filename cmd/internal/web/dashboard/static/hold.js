// What others write waits while the person points at a list or has rows ticked, so that no row moves under them.

let pointed = null // the row under the pointer, or between rows their list
let release = () => {}

const hasTicks = () => document.querySelector(".tick:checked")
export const isHeld = () => Boolean(pointed?.isConnected || hasTicks())

// released resolves once updates may be drawn.
export function released() {
  return new Promise((resolve) => {
    release = () => isHeld() || resolve()
    release()
  })
}

// keepingPlace scrolls by as much as a change has moved the row under the pointer.
export function keepingPlace(change) {
  const row = pointed
  const top = row?.getBoundingClientRect().top
  const list = row?.parentElement
  change()
  if (row?.isConnected) scrollBy(0, row.getBoundingClientRect().top - top)
  else if (row && list?.matches("ul, ol, tbody")) pointed = list // the next row has taken its place
  release()
}

function point(at) {
  pointed = at
  release()
}

addEventListener("pointermove", ({ target, pointerType }) => {
  const isMouse = pointerType !== "touch"
  point(isMouse ? target.closest?.("main :is(li, tr, ul, ol)") : null)
})

// A pointer that was left lying says nothing of where the person is looking.
addEventListener("keydown", () => point(null))
addEventListener("blur", () => point(null))
document.documentElement.addEventListener("pointerleave", () => point(null))

for (const type of ["change", "reset"]) addEventListener(type, () => setTimeout(() => release()))

import { notify } from "./app.js"

async function markdown(address) {
  const response = await fetch(address, { method: "POST", redirect: "error" })
  const text = await response.text()
  if (!response.ok || response.headers.has("Mesh-Refused")) throw new Error(text)
  return new Blob([text], { type: "text/plain" })
}

addEventListener("click", async ({ target }) => {
  const button = target.closest("#markdown")
  if (!button) return
  const text = markdown(button.dataset.from)
  try {
    // The clipboard is asked before the text arrives, since Safari allows it only during the click.
    await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])])
    notify("Copied the whole period as Markdown")
  } catch (error) {
    notify(`Nothing was copied: ${error.message}`, true)
  }
})

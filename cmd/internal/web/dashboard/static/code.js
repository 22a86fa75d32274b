import { redraw } from "./live.js"
import "./graph.js"

// The index is no store, so nothing announces that it is ready. Each redraw waits a moment for it.
const awaitIndex = () => document.getElementById("indexing") && redraw()
document.addEventListener("redrawn", awaitIndex)
awaitIndex()

// Nor does anything announce an edit, which the person is likely to have made in another window.
addEventListener("focus", () => redraw({ isUnasked: true }))

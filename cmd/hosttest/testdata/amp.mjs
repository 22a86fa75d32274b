// Stands in for Amp, whose agent runs only on its maker's servers. It follows `amp plugins show-docs`.
// Usage: node amp.mjs PLUGIN EVENT DATA [EVENT DATA]... It prints each answer on a line.
import { readFileSync } from "node:fs"
import { fileURLToPath, pathToFileURL } from "node:url"

const [plugin, ...events] = process.argv.slice(2)
const { default: load } = await import(`data:text/javascript,${encodeURIComponent(readFileSync(plugin, "utf8"))}`)

const handlers = {}
load({
  on: (event, handler) => (handlers[event] = handler),
  system: { workspaceRoot: pathToFileURL(process.cwd()) },
  helpers: {
    filePathFromURI: fileURLToPath,
    filesModifiedByToolCall: ({ tool, input }) => (tool === "edit_file" ? [pathToFileURL(input.path)] : null),
  },
})

while (events.length > 0) {
  const [event, data] = events.splice(0, 2)
  const answer = await handlers[event]({ thread: { id: "T-1" }, ...JSON.parse(data) })
  console.log(JSON.stringify(answer ?? {}))
}

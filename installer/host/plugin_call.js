import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

// call runs one of Mesh's hooks, and gives its answer. Any failure is an empty one,
// but a starting session is told if there is no mesh, either where it was installed or on PATH.
const call = (event, payload, ...flags) =>
  new Promise((resolve) => {
    const { name, timeout } = hooks[event]
    const program = existsSync(mesh) ? mesh : "mesh"
    const child = execFile(program, ["hook", host, event, ...flags], { timeout, windowsHide: true }, (error, stdout) => {
      const tell = error?.code === "ENOENT" && event === "session-start"
      resolve(tell ? JSON.stringify({ hookSpecificOutput: { additionalContext: missing } }) : stdout)
    })
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify({ hook_event_name: name, ...payload }))
  })
    .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
    .catch(() => ({}))

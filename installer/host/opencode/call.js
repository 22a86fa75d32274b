import { execFile } from "node:child_process"
import { existsSync } from "node:fs"

// call runs one of Mesh's hooks, and gives its answer. Any failure is an empty one,
// but a starting session is told if there is no mesh, either where it was installed or on PATH.
const call = (event, payload, ...flags) =>
  new Promise((resolve) => {
    const { name, timeout } = hooks[event]
    const program = existsSync(mesh) ? mesh : "mesh"
    const child = execFile(program, ["hook", "opencode", event, ...flags], { timeout, windowsHide: true }, (error, stdout) => {
      const tell = error?.code === "ENOENT" && event === "session-start"
      resolve(tell ? JSON.stringify({ hookSpecificOutput: { additionalContext: missing } }) : stdout)
    })
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify({ hook_event_name: name, ...payload }))
  })
    .then((stdout) => JSON.parse(stdout).hookSpecificOutput ?? {})
    .catch(() => ({}))

const claudeNames = { bash: "Bash", edit: "Edit", write: "Write", plan_exit: "ExitPlanMode", question: "AskUserQuestion" }

const callOnTool = async (event, cwd, { tool, sessionID, callID }, args = {}, more = {}, ...flags) => {
  if (!hooks[event].tools.split("|").includes(tool)) return {}
  const tool_input = { file_path: args.filePath, command: args.patchText, ...args }
  return call(event, { session_id: sessionID, cwd, tool_name: claudeNames[tool] ?? tool, tool_input, tool_use_id: callID, ...more }, ...flags)
}

const claudeNames = { bash: "Bash", edit: "Edit", write: "Write", plan_exit: "ExitPlanMode", question: "AskUserQuestion" }

const callOnTool = async (event, cwd, { tool, sessionID, callID }, args = {}, more = {}, ...flags) => {
  if (!hooks[event].tools.split("|").includes(tool)) return {}
  const tool_input = { file_path: args.filePath, command: args.patchText, ...args }
  return call(event, { session_id: sessionID, cwd, tool_name: claudeNames[tool] ?? tool, tool_input, tool_use_id: callID, ...more }, ...flags)
}

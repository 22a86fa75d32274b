export default function (amp) {
  if (!amp.system.workspaceRoot) return // a plugin's own working folder is the one that it lies in
  const cwd = amp.helpers.filePathFromURI(amp.system.workspaceRoot)
  const briefed = new Set() // of threads: only a turn's start can carry text to the model

  amp.on("agent.start", async ({ thread, message }) => {
    const session = { session_id: thread.id, cwd }
    const start = briefed.has(thread.id) ? {} : await call("session-start", session)
    briefed.add(thread.id)
    const prompt = await call("prompt", { ...session, prompt: message })
    const content = [start.additionalContext, prompt.additionalContext].filter(Boolean).join("\n")
    return content ? { message: { content } } : {}
  })

  amp.on("tool.result", async (result) => {
    if (result.status !== "done") return
    const files = amp.helpers.filesModifiedByToolCall(result)?.map((uri) => amp.helpers.filePathFromURI(uri))
    if (!files?.length) return
    await call("post-tool", { session_id: result.thread.id, cwd, tool_name: "Edit", tool_input: { files }, tool_use_id: result.toolUseID })
  })

  amp.on("agent.end", async ({ thread, status, messages }) => {
    const last = messages.findLast(({ role }) => role === "assistant")
    const last_assistant_message = last?.content.findLast(({ type }) => type === "text")?.text
    const answer = await call("stop", { session_id: thread.id, cwd, last_assistant_message, status: status === "done" ? undefined : "aborted" })
    if (answer.additionalContext) return { action: "continue", userMessage: answer.additionalContext }
  })
}

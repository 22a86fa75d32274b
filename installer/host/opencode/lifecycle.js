export const Mesh = async ({ client, directory: cwd }) => {
  const briefs = new Map() // by session, since the system prompt is built anew for each request
  const parents = new Map() // of subagents' sessions
  const held = new Map() // by tool call: only a tool's result can carry text to the model
  const answers = new Map() // by session: the idle event has no last words
  const voices = new Map() // by session: a turn for mail keeps the agent, and so the permissions, that the person chose
  const aborted = new Set() // the sessions whose turn the person broke off

  // A subagent acts for its parent's session.
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)
  const whose = (id) => (parents.has(id) ? { session_id: rootOf(id), agent_id: id } : {})

  const start = (session_id, source) => {
    const answer = parents.has(session_id)
      ? call("subagent-start", { ...whose(session_id), cwd })
      : call("session-start", { session_id, cwd, source })
    briefs.set(session_id, answer)
    return answer
  }
  const brief = (session_id) => briefs.get(session_id) ?? start(session_id, "startup")

  // Mail gives the session another turn: at once, or if the user has asked for wake-ups, when it comes.
  const rest = async (session_id, last_assistant_message) => {
    const status = aborted.delete(session_id) ? "aborted" : undefined
    const text =
      (await call("stop", { session_id, cwd, last_assistant_message, status })).additionalContext ??
      (status ? undefined : (await call("idle", { session_id, cwd }, String(process.pid))).additionalContext)
    if (text) await client.session.promptAsync({ path: { id: session_id }, body: { ...voices.get(session_id), parts: [{ type: "text", text }] } })
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const { additionalContext } = sessionID ? await brief(sessionID) : {}
      if (additionalContext) output.system.push(additionalContext)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0 || parents.has(sessionID)) return
      voices.set(sessionID, { agent: message.agent, model: message.model })
      await brief(sessionID)
      const { additionalContext: text } = await call("prompt", { session_id: sessionID, cwd, prompt: typed.map((part) => part.text).join("\n") })
      // Parts are ordered by their ids.
      if (text) parts.push({ id: `${parts.at(-1).id}m`, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async (input, output) => {
      // OpenCode tells its servers of no session, and a model may not pass on the one in the brief.
      if (sessionTools.test(input.tool) && output.args) output.args.session = rootOf(input.sessionID)
      const { additionalContext } = await callOnTool("pre-tool", cwd, input, output.args, whose(input.sessionID))
      if (additionalContext) held.set(input.callID, additionalContext)
    },

    "tool.execute.after": async (input, output) => {
      const result = { tool_response: output?.output, exit_code: output?.metadata?.exit }
      const { additionalContext } = await callOnTool("post-tool", cwd, input, input.args, { ...whose(input.sessionID), ...result })
      for (const text of [held.get(input.callID), additionalContext]) {
        if (text && output) output.output += `\n\n${text}`
      }
      held.delete(input.callID)
    },

    "shell.env": async ({ sessionID }, output) => {
      if (sessionID) output.env.OPENCODE_SESSION_ID = rootOf(sessionID)
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      if (text.trim() && !parents.has(sessionID)) answers.set(sessionID, text)
    },

    event: async ({ event: { type, properties } }) => {
      const session_id = properties?.sessionID ?? properties?.info?.id
      if (type === "session.created" && properties.info?.parentID) parents.set(session_id, properties.info.parentID)
      const last_assistant_message = answers.get(session_id)
      // What a compaction wrote is no answer.
      if (type === "session.compacted" || type === "session.idle") answers.delete(session_id)
      if (type === "session.compacted") await start(session_id, "compact")
      if (parents.has(session_id)) return
      if (type === "session.error" && properties.error?.name === "MessageAbortedError") aborted.add(session_id)
      if (type === "session.idle") rest(session_id, last_assistant_message).catch(() => {})
      if (type === "session.deleted") await call("session-end", { session_id, cwd })
    },
  }
}

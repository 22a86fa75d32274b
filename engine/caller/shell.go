package caller

// host is how an agent host makes itself known to the programs that it starts.
type host struct {
	id      string
	client  string // clientInfo.name over MCP
	marker  string // a variable set in its shell tool, if any
	session string // the variable that holds its session id, if any
}

func hosts() []host {
	return []host{
		{id: "claude-code", client: "claude-code", marker: "CLAUDECODE", session: "CLAUDE_CODE_SESSION_ID"},
		{id: "codex", client: "codex-mcp-client", marker: "CODEX_THREAD_ID", session: "CODEX_SESSION_ID"},
		{id: "gemini-cli", client: "gemini-cli-mcp-client", marker: "GEMINI_CLI"},
		{id: "opencode", client: "opencode", marker: "OPENCODE", session: "OPENCODE_SESSION_ID"},
		{id: "copilot", client: "copilot-cli", marker: "COPILOT_CLI", session: "COPILOT_AGENT_SESSION_ID"},
		{id: "cline", client: "cline-core"}, // its extension gives the id itself
		{id: "continue-cli", client: "continue-cli-client"},
		{id: "amp", client: "amp-mcp-client"},
	}
}

// Hosts lists the ids of the hosts that make themselves known.
func Hosts() (ids []string) {
	for _, h := range hosts() {
		ids = append(ids, h.id)
	}
	return ids
}

// FromShell works out who started this process from its environment.
func FromShell(getenv func(string) string, dir string) Caller {
	c := Caller{Dir: dir}
	for _, h := range hosts() {
		if h.marker == "" || getenv(h.marker) == "" {
			continue
		}
		if c.IsAgent() {
			// One host was started from another's shell, and nothing says which is the inner one.
			c.Agent = unnamedAgent
			c.Session = ""
			break
		}
		c.Agent = h.id
		c.Session = SessionOf(h.id, getenv)
	}
	if id := getenv("MESH_AGENT_ID"); id != "" {
		c.Agent = Name(id)
	}
	return c
}

// SessionOf returns the session that the given host left in the environment.
func SessionOf(agent string, getenv func(string) string) string {
	for _, h := range hosts() {
		if h.id == agent && h.session != "" {
			return Handle(getenv(h.session))
		}
	}
	return ""
}

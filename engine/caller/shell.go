package caller

// host is how an agent host makes itself known to the programs that it starts.
type host struct {
	id      string
	client  string // clientInfo.name over MCP
	marker  string // a variable set in its shell tool
	session string // the variable that holds its session id, if any
}

func hosts() []host {
	return []host{
		{"claude-code", "claude-code", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID"},
		{"codex", "codex-mcp-client", "CODEX_THREAD_ID", "CODEX_SESSION_ID"},
		{"gemini-cli", "gemini-cli-mcp-client", "GEMINI_CLI", ""},
		{"opencode", "opencode", "OPENCODE", "OPENCODE_SESSION_ID"},
		{"copilot", "copilot-cli", "COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"},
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
		if getenv(h.marker) == "" {
			continue
		}
		if c.IsAgent() {
			// One host was started from another's shell, and nothing says which is the inner one.
			c.Agent, c.Session = "agent", ""
			break
		}
		c.Agent, c.Session = h.id, SessionOf(h.id, getenv)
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

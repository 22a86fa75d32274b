package host

// Waking is how a host's idle session is given a turn. Its Idle hook runs in the background until there is
// mail, and is passed the host's process id, so that it can end with the host.
type Waking struct {
	// Queue is the program that sends a session the notice. If it is nil, the hook prints the notice.
	Queue func(session, notice string) []string
	// Possible tells from the hook's environment whether the host would leave it in the background. It may be nil.
	Possible func(getenv func(string) string, pid string) bool

	handler handler // with what puts it in the background
	ending  string  // of the shell command, if it must sometimes fail
}

// Claude Code wakes when such a hook exits with 2, as a Go panic would. So only the shell does that, and only for a notice.
func claudeWaking() Waking {
	return Waking{
		handler: handler{Rewake: true},
		ending:  " 2>/dev/null | grep . >&2 && exit 2 || exit 0",
		// `claude -p` would wait for the hook, and so would the other hosts that run Claude Code's.
		Possible: func(getenv func(string) string, pid string) bool {
			return getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1" && getenv("CLAUDE_PID") == pid
		},
	}
}

func codexWaking() Waking {
	return Waking{
		handler: handler{Async: true},
		Queue: func(session, notice string) []string {
			return []string{"codex", "queue", "--thread=" + session, "--message=" + notice}
		},
	}
}

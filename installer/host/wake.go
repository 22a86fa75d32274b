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

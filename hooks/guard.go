package hooks

import (
	"slices"

	"mesh/hooks/shellguard"
	"mesh/installer/host"
)

func (h *handler) isGuard() bool { return slices.Contains(h.Call.Args, host.GuardFlag) }

// guard denies a catastrophic shell command. It needs no project, since the person asked for it everywhere.
func (h *handler) guard() {
	reason := shellguard.Check(h.command(), h.caller.Dir, h.engine.Settings.UserHome)
	if reason == "" {
		return
	}
	denial := h.host.Deny("Mesh's command guard stopped this: " + reason + ". If it is really meant, ask the user to run it.")
	_, _ = h.Stdout.Write(denial)
}

package hooks

import (
	"context"
	"slices"

	"mesh/engine/network"
	"mesh/engine/project"
	"mesh/engine/session"
	"mesh/installer/host"
)

// marksPresence leaves out the hooks that come often. An edit waits for the one before it, and the next follows at once.
func (h *handler) marksPresence() bool {
	without := []host.Event{host.PreTool, host.PostShell, host.ToolFailure, host.SessionEnd}
	return !h.isRead() && !slices.Contains(without, h.event)
}

// markPresent opens the session's mailbox, and tells the agent network that the session is alive.
// It ignores errors, so that a fault in the network never keeps a hook from its other work.
func (h *handler) markPresent(ctx context.Context) {
	activity := h.activity()
	h.mailbox, _ = h.project.Mailbox(ctx)

	launch, dir := h.launchMailbox(ctx)
	if launch != nil && (h.mailbox == nil || h.mailbox.Me.Agent.ID != launch.Me.Agent.ID) {
		h.mailbox = launch
		h.launchDir = dir
	}
	if h.mailbox != nil {
		_ = h.mailbox.NoteActivity(h.mailbox.Me, activity)
	}
}

// launchMailbox is the mailbox of the folder where the session began, if it has left that. Claude Code's hooks follow
// its shell from folder to folder, but its server stays behind, and can fetch no other agent's mail.
func (h *handler) launchMailbox(ctx context.Context) (mailbox *project.Mailbox, dir string) {
	dir = h.Getenv("CLAUDE_PROJECT_DIR")
	if h.host.ID != "claude-code" || dir == "" || dir == h.caller.Dir {
		return nil, ""
	}
	atLaunch := h.caller
	atLaunch.Dir = dir
	p, err := h.engine.Projects.Open(ctx, atLaunch, project.Reads)
	if err != nil {
		return nil, ""
	}
	mailbox, _ = p.Mailbox(ctx)
	return mailbox, dir
}

// activity is what this event says of the session. A start or a compaction also resets what the session has been told.
func (h *handler) activity() network.Activity {
	switch {
	case h.Subagent != "" || h.Invocation > 0:
		return network.Hooked
	case h.isRepeatedStart():
		return network.Prompted
	case h.event == host.Prompt && h.isAutomatic():
		return network.Woken
	case h.event == host.Prompt:
		return network.Prompted
	case h.event == host.SessionStart:
		first := h.resetContext()
		if first && h.payload.Source != "compact" {
			return network.Started
		}
	}
	return network.Hooked
}

// resetContext forgets what the session was told, unless this event is a duplicate. It reports whether it did.
func (h *handler) resetContext() bool {
	first := true
	_ = h.recordActivity(func(s *session.Activity) { // the brief writes too, and reports a failure
		first = s.FirstTime(h.Event+h.payload.Source, duplicateWindow)
		if first {
			s.Begin()
		}
	})
	return first
}

// leaveNetwork uses no mailbox, since the session may have moved on from the folder that it started in.
func (h *handler) leaveNetwork() error {
	if h.project.Caller.ReadOnly {
		return nil
	}
	net, err := h.engine.Projects.Places.Network()
	if err != nil {
		return err
	}
	return net.Retire(h.caller.Session, true)
}

package hooks

import (
	"context"

	"mesh/engine/session"
	"mesh/installer/host"
)

// What a session's record has, in a host that cannot be given the brief as a context begins.
const (
	wasCompacted = "compacted"
	wasBriefed   = "briefed"
)

// noteCompaction makes the brief due, in a host that tells of a compaction only before it, and takes no text then.
func (h *handler) noteCompaction() error {
	return h.recordActivity(func(s *session.Activity) {
		s.Begin()
		s.FirstTime(wasCompacted, session.Ever)
	})
}

// lateBrief is the brief for a context that has begun without one, or "". Only one of a session's hooks gets it.
func (h *handler) lateBrief(ctx context.Context) (string, error) {
	isDue, err := h.lacksBrief()
	if err != nil || !isDue {
		return "", err
	}
	err = h.recordActivity(func(s *session.Activity) {
		if s == nil { // nothing says whether it has had one, so each turn's start gets it
			isDue = h.event == host.SessionStart && h.Invocation == 0
			return
		}
		isDue = !s.Had(wasBriefed)
		if isDue {
			s.Begin()
			s.FirstTime(wasBriefed, session.Ever)
		}
	})
	if err != nil || !isDue {
		return "", err
	}
	if !h.host.Hooks.RepeatsStart {
		h.payload.Source = "compact"
	}
	text, err := h.composeBrief(ctx)
	if err != nil {
		return text, err
	}
	request, err := h.requestAtStart()
	return text + request, err
}

// lacksBrief only reads, since nearly every hook finds that the session has it.
func (h *handler) lacksBrief() (bool, error) {
	if h.Subagent != "" || h.event == host.Stop || !h.acceptsText(h.event) {
		return false, nil
	}
	if h.host.Hooks.RepeatsStart {
		had, err := h.project.Sessions().Had(h.caller.Session, wasBriefed)
		return !had, err
	}
	if _, tellsBefore := h.host.Hooks.On[host.PreCompact]; !tellsBefore || h.event == host.SessionStart {
		return false, nil
	}
	return h.project.Sessions().Had(h.caller.Session, wasCompacted)
}

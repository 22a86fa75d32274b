package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mesh/engine"
	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/markdown"
	"mesh/engine/project"
	"mesh/engine/session"
	"mesh/hooks/shellguard"
	"mesh/installer/host"
)

// moment is one event in an agent's session.
type moment struct {
	Call
	payload
	engine  *engine.Engine
	host    host.Host
	caller  caller.Caller
	project *project.Project
	seat    *project.Mailbox // nil if the project is no agent

	launchDir string // where the session began, if it has since gone into another agent's folder
}

// echo is how soon the same event, coming again, is taken for a second delivery. A host may run both its own hooks and Claude Code's.
const echo = 3 * time.Second

func newMoment(e *engine.Engine, h host.Host, call Call) *moment {
	m := &moment{Call: call, payload: readPayload(call.Stdin), engine: e, host: h}
	agent := h.ID
	if m.CursorVersion != "" {
		agent = "cursor"
	}
	m.caller = caller.Caller{Agent: caller.Name(cmp.Or(e.Settings.AgentID, agent)), Session: caller.Handle(m.session()), Dir: cmp.Or(m.dir(), call.Dir)}
	return m
}

// handle acts only in a project where something was stored: hooks at user scope fire in every folder.
func (m *moment) handle(ctx context.Context, place project.Place) (err error) {
	if !m.engine.Projects.Stores.Has(cmp.Or(m.engine.Settings.Namespace, place.Clone.Namespace)) {
		return m.tellIfApart(place)
	}
	event := host.Event(m.Event)
	if m.project, err = m.engine.Projects.Open(ctx, m.caller, project.Reads); err != nil {
		if event == host.SessionStart {
			m.tell(noBrief(err))
		}
		return err
	}
	if event == host.SessionEnd {
		return errors.Join(m.retire(), m.act((*session.Activity).End), m.engine.Projects.ReleaseClaims(m.caller.Session))
	}
	if event != host.PreTool { // an edit waits for that hook, and the next one follows at once
		m.attend(ctx)
	}
	switch event {
	case host.SessionStart:
		return errors.Join(m.brief(ctx), m.StartSidecar(place))
	case host.SubagentStart:
		return m.brief(ctx)
	case host.Prompt:
		return m.prompted(ctx)
	case host.PreTool:
		if named := m.host.NameSession(m.tool(), m.Input.whole, m.caller.Session); named != nil {
			_, _ = m.Stdout.Write(named)
			return nil
		}
		return m.beforeEdit(ctx)
	case host.PostTool:
		return m.afterTool(ctx)
	case host.Stop:
		m.askAtStop()
		m.awaitTranscript()
		return m.stop(ctx)
	case host.Idle:
		return m.idle(ctx)
	}
	return nil
}

// tellIfApart tells a starting session why a folder that seems to be a known project has no memory.
func (m *moment) tellIfApart(place project.Place) error {
	if host.Event(m.Event) != host.SessionStart || m.Invocation > 0 {
		return nil
	}
	note, err := m.engine.Projects.Places.ApartNote(place)
	if note != "" {
		m.tell("Mesh: " + note + "\n")
	}
	return err
}

// act writes the session's activity. If the store is busy, the agent is still told what it should be.
func (m *moment) act(work func(*session.Activity)) error {
	err := m.project.RecordActivity(work)
	if errors.Is(err, engine.ErrBusy) {
		work(nil)
		return nil
	}
	return err
}

// tell gets text to the model, and reports whether it did. A host that has stopped listening is no fault of the hook's.
func (m *moment) tell(text string) bool {
	n, err := m.Stdout.Write(m.host.Output(host.Event(m.Event), text))
	return n > 0 && err == nil
}

// tellOnce is tell, unless this event is the echo of one on the same occasion.
func (m *moment) tellOnce(occasion, text string) error {
	first := true
	err := m.act(func(s *session.Activity) { first = s.FirstTime(m.Event+occasion, echo) })
	if first {
		m.tell(text)
	}
	return err
}

// hears reports whether the host takes text at an event.
func (m *moment) hears(event host.Event) bool { return m.host.Output(event, "anything") != nil }

// list is empty if it has no lines.
func list(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + ":\n- " + strings.Join(lines, "\n- ") + "\n"
}

func noBrief(err error) string {
	return "Mesh has no brief for this project: " + markdown.Inline(err.Error()) + ". Tell the user to run `mesh doctor`.\n"
}

func (m *moment) brief(ctx context.Context) error {
	if m.Invocation > 0 { // Antigravity has no start, only a hook before each call of the model
		return nil
	}
	// A long catch-up must leave time for the brief itself.
	catchingUp, cancel := context.WithTimeout(ctx, sessionBudget/2)
	defer cancel()
	compose := m.engine.Reports.Brief
	if m.Subagent != "" || host.Event(m.Event) == host.SubagentStart {
		compose = m.engine.Reports.SubagentBrief
	}
	c := m.caller
	c.Dir = cmp.Or(m.launchDir, c.Dir)
	briefed, err := compose(catchingUp, c, brief.Request{})
	if err != nil {
		m.tell(noBrief(err))
		return err
	}
	return m.tellOnce(m.payload.Source+m.Subagent+briefed.Markdown, briefed.Markdown+m.movedNotice())
}

// movedNotice tells a session that starts through the mesh on PATH why it may have no tools.
func (m *moment) movedNotice() string {
	if m.MovedBinary == nil || host.Event(m.Event) != host.SessionStart {
		return ""
	}
	gone, err := m.MovedBinary(m.project.Place, m.host)
	if err != nil || gone == "" { // `mesh status` reports settings that cannot be read
		return ""
	}
	return "\nMesh's program has moved from " + markdown.Inline(gone) + ", so its tools may not start. Tell the user to run `mesh doctor`.\n"
}

// guard denies a catastrophic shell command. It needs no project, since the person asked for it everywhere.
func (m *moment) guard() {
	if reason := shellguard.Check(m.command(), m.caller.Dir, m.engine.Settings.UserHome); reason != "" {
		_, _ = m.Stdout.Write(m.host.Deny("Mesh's command guard stopped this: " + reason + ". If it is really meant, ask the user to run it."))
	}
}

func (m *moment) isGuard() bool { return slices.Contains(m.Call.Args, host.GuardFlag) }

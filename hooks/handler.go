package hooks

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/session"
	"mesh/installer/host"
)

// handler answers one event in an agent's session.
type handler struct {
	Call
	payload
	event   host.Event
	engine  *engine.Engine
	host    host.Host
	caller  caller.Caller
	project *project.Project
	mailbox *project.Mailbox // nil if the project is not an agent in the network

	launchDir string // where the session began, if it has since gone into another agent's folder

	untold   string    // a late brief, which goes before whatever the hook says
	passages []passage // what has been composed, for the tally
}

// duplicateWindow is how soon a repeat of an event counts as a second delivery of it.
// A host may run both its own hooks and Claude Code's.
const duplicateWindow = 3 * time.Second

func newHandler(e *engine.Engine, agentHost host.Host, call Call) *handler {
	p := readPayload(call.Stdin)
	agent := cmp.Or(p.sender(), agentHost.ID)
	if agent == "copilot" { // unlike Cursor, VS Code does not read all of Claude Code's answers
		agentHost, _ = host.Lookup(agent)
	}
	return &handler{
		Call:    call,
		payload: p,
		event:   host.Event(call.Event),
		engine:  e,
		host:    agentHost,
		caller: caller.Caller{
			Agent:   caller.Name(cmp.Or(e.Settings.AgentID, agent)),
			Session: caller.Handle(p.session()),
			Dir:     cmp.Or(p.dir(), call.Dir),
		},
	}
}

// handle acts only in a project where something was stored, because the user's hooks fire in every folder.
func (h *handler) handle(ctx context.Context, place project.Place) (err error) {
	namespace := cmp.Or(h.engine.Settings.Namespace, place.Clone.Namespace)
	if !h.engine.Projects.Stores.Has(namespace) {
		if handled, err := h.handleInSuperproject(ctx, place); handled {
			return err
		}
		return h.explainNoMemory(place)
	}
	h.project, err = h.engine.Projects.Open(ctx, h.caller, project.Reads)
	if err != nil {
		if h.event == host.SessionStart {
			h.notify(noBrief(err))
		}
		return err
	}

	if h.isNestedSubagent() {
		h.caller.Session = ""
		h.project.Caller.Session = ""
	}
	if h.marksPresence() {
		h.markPresent(ctx)
	}

	var briefErr error
	h.untold, briefErr = h.lateBrief(ctx)
	err = h.answer(ctx, place)
	if h.untold != "" { // the hook had nothing else to say
		h.tell("")
	}
	return errors.Join(briefErr, err)
}

// answer does what the event calls for.
func (h *handler) answer(ctx context.Context, place project.Place) error {
	if h.isRead() {
		return h.onRead(ctx)
	}
	switch h.event {
	case host.SessionStart:
		briefErr := h.brief(ctx)
		sidecarErr := h.StartSidecar(place) // it is wanted even without a brief
		return errors.Join(briefErr, sidecarErr)
	case host.SubagentStart:
		return h.brief(ctx)
	case host.Prompt:
		return h.afterPrompt(ctx)
	case host.PreTool:
		return h.beforeTool(ctx)
	case host.PostTool:
		return h.afterTool(ctx)
	case host.PostShell, host.ToolFailure:
		return h.afterShell(ctx)
	case host.PreCompact:
		return h.noteCompaction()
	case host.SessionEnd:
		return h.endSession()
	case host.Stop:
		stopErr := h.stop(ctx)
		_ = h.engine.Sharing.SendIfUnattended(ctx, h.caller) // the brief and `mesh status` tell of a failure
		return stopErr
	case host.Idle:
		return h.idle(ctx)
	}
	return nil
}

// endSession tries each part of the cleanup, whatever happens to the others.
func (h *handler) endSession() error {
	return errors.Join(
		h.leaveNetwork(),
		h.recordActivity((*session.Activity).End),
		h.engine.Projects.ReleaseClaims(h.caller.Session),
	)
}

// recordActivity writes what the session did. If the store is busy, work runs on a nil activity,
// so that the agent is still told what it should be.
func (h *handler) recordActivity(work func(*session.Activity)) error {
	err := h.project.RecordActivity(work)
	if errors.Is(err, engine.ErrBusy) {
		work(nil)
		return nil
	}
	return err
}

// tell sends text to the model, and reports whether it did. A host that has stopped listening is no fault of the hook's.
func (h *handler) tell(text string) bool {
	if h.untold != "" {
		text = h.untold + "\n" + text
		h.untold = ""
	}
	n, err := h.Stdout.Write(h.host.Output(h.event, text))
	if n == 0 || err != nil {
		return false
	}
	h.countTold(text)
	return true
}

// notify tells the model why there is no project to speak of.
func (h *handler) notify(text string) { _, _ = h.Stdout.Write(h.host.Notice(h.event, text)) }

// tellOnce is tell, unless an event with the same key has only just been answered.
func (h *handler) tellOnce(key, text string) error {
	first := true
	err := h.recordActivity(func(s *session.Activity) { first = s.FirstTime(h.Event+key, duplicateWindow) })
	if first {
		h.tell(text)
	}
	return err
}

// acceptsText reports whether the host takes text at an event.
func (h *handler) acceptsText(event host.Event) bool { return h.host.Output(event, "anything") != nil }

// bulletList is a heading over some lines, or "" if there are none.
func bulletList(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + ":\n- " + strings.Join(lines, "\n- ") + "\n"
}

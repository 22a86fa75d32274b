package hooks

import (
	"context"
	"fmt"
	"slices"

	"mesh/engine/config"
	"mesh/engine/session"
	"mesh/engine/tally"
	"mesh/hooks/lesson"
	"mesh/installer/host"
)

// lessonEvent is something that moves a session's progress.
type lessonEvent struct {
	key  string // tells it from a second delivery of the one before
	note func(*lesson.Progress)
}

// The functions here return a request to record a lesson, or "". Recording moves the session's last hook,
// so they come after whatever looks for doubts.

func (h *handler) requestAtPrompt(ctx context.Context) (string, error) {
	if !h.asksForLessons() || h.isAutomatic() {
		return "", nil
	}
	var known lesson.Progress
	err := h.project.Sessions().Progress(h.caller.Session, &known)
	if err != nil || known.IsOver() {
		return "", err
	}
	prompt := lesson.ReadPrompt(ctx, h.engine.Embedder, h.prompt())
	return h.request(lessonEvent{key: h.prompt(), note: func(p *lesson.Progress) { p.Prompted(prompt) }})
}

// editEvent is empty if the session is not asked for lessons.
func (h *handler) editEvent() lessonEvent {
	if !h.asksForLessons() {
		return lessonEvent{}
	}
	edits := h.edits()
	return h.toolEvent(func(p *lesson.Progress) { p.Edited(edits) })
}

func (h *handler) requestAfterShell() (string, error) {
	if h.Interrupted { // it has neither failed nor worked
		return "", nil
	}
	command := lesson.Command{Text: h.command(), Output: h.output(), Failed: h.failed()}
	return h.requestAfterTool(func(p *lesson.Progress) { p.Ran(command) })
}

func (h *handler) requestAfterDecision() (string, error) {
	return h.requestAfterTool(func(p *lesson.Progress) { p.Decided(h.ToolUse + h.Input.raw) })
}

func (h *handler) requestAfterTool(note func(*lesson.Progress)) (string, error) {
	if !h.asksForLessons() {
		return "", nil
	}
	return h.request(h.toolEvent(note))
}

// toolEvent is a use of a tool, which also fills the model's context.
func (h *handler) toolEvent(note func(*lesson.Progress)) lessonEvent {
	filled := h.contextFilled()
	return lessonEvent{
		key: fmt.Sprint(h.ToolUse, h.Input.raw, h.payload.Args.raw, h.failed()), // not every host gives a tool's use an id
		note: func(p *lesson.Progress) {
			note(p)
			p.Filled(filled)
		},
	}
}

func (h *handler) requestAtStart() (string, error) {
	if h.payload.Source != "compact" || !h.asksForLessons() {
		return "", nil
	}
	return h.request(lessonEvent{note: (*lesson.Progress).Compacted})
}

// noteAnswered lets the next prompt tell a turn that has ended from one that was broken off.
func (h *handler) noteAnswered() error {
	if h.Status == "aborted" || !h.asksForLessons() {
		return nil
	}
	_, err := h.request(lessonEvent{note: (*lesson.Progress).Answered})
	return err
}

// asksForLessons reports whether the settings allow requests, they can be counted, and the agent can act on them.
// A subagent may lack Mesh's tools.
func (h *handler) asksForLessons() bool {
	if h.caller.Session == "" || h.Subagent != "" || h.project.Caller.ReadOnly {
		return false
	}
	settings, _ := h.project.Config() // the brief reports a broken file
	return settings.Lessons.Ask && slices.Contains(settings.MCP.Toolsets, config.CoreTools)
}

// request is requestIn with a write of its own.
func (h *handler) request(event lessonEvent) (string, error) {
	var text string
	err := h.recordActivity(func(s *session.Activity) { text = h.requestIn(s, event) })
	if err != nil {
		return "", err
	}
	return text, nil
}

// requestIn adds an event to the session's progress, and returns the request that is then due.
// With a busy store it asks nothing, since it could not count that.
func (h *handler) requestIn(s *session.Activity, event lessonEvent) (text string) {
	var p lesson.Progress
	if event.note == nil || !s.Progress(&p) || p.IsOver() || p.IsRepeat(h.Event+event.key) {
		return ""
	}
	event.note(&p)
	if p.HasSign() && h.takesRequest() {
		p.Recorded = s.HasRecorded()
		text = p.Ask()
	}
	s.SetProgress(p)
	return h.countAs(tally.Request, 1, text)
}

// takesRequest reports whether text at this event is added, once, to a turn that is under way. If not, the sign waits for one that is.
// Text at a stop would force another turn, and OpenCode sends what a start says with every later request.
func (h *handler) takesRequest() bool {
	isRepeated := h.event == host.SessionStart && h.host.ID == "opencode"
	return h.acceptsText(h.event) && h.event != host.Stop && !isRepeated
}

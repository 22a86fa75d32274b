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
	return h.request(h.prompt(), func(p *lesson.Progress) { p.Prompted(prompt) })
}

func (h *handler) requestAfterEdit() (string, error) {
	edits := h.edits()
	return h.requestAfterTool(func(p *lesson.Progress) { p.Edited(edits) })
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
	filled := h.contextFilled()
	event := fmt.Sprint(h.ToolUse, h.Input.raw, h.payload.Args.raw, h.failed()) // not every host gives a tool's use an id
	return h.request(event, func(p *lesson.Progress) {
		note(p)
		p.Filled(filled)
	})
}

func (h *handler) requestAtStart() (string, error) {
	if h.payload.Source != "compact" || !h.asksForLessons() {
		return "", nil
	}
	return h.request("", (*lesson.Progress).Compacted)
}

// noteAnswered lets the next prompt tell a turn that has ended from one that was broken off.
func (h *handler) noteAnswered() error {
	if h.Status == "aborted" || !h.asksForLessons() {
		return nil
	}
	_, err := h.request("", (*lesson.Progress).Answered)
	return err
}

// asksForLessons reports whether the requests can be counted, and the agent can act on them. A subagent may lack Mesh's tools.
func (h *handler) asksForLessons() bool {
	return h.caller.Session != "" && h.Subagent == "" && h.mayAsk()
}

// mayAsk reports whether the settings allow requests to record something, and let the agent do that.
func (h *handler) mayAsk() bool {
	settings, _ := h.project.Config() // the brief reports a broken file
	return settings.Lessons.Ask && !h.project.Caller.ReadOnly && slices.Contains(settings.MCP.Toolsets, config.CoreTools)
}

// request adds an event to the session's progress, and returns the request that is then due.
// With a busy store it asks nothing, since it could not count that.
func (h *handler) request(event string, note func(*lesson.Progress)) (string, error) {
	var text string
	err := h.recordActivity(func(s *session.Activity) {
		text = "" // this may run twice
		var p lesson.Progress
		if !s.Progress(&p) || p.IsOver() || p.IsRepeat(h.Event+event) {
			return
		}
		note(&p)
		if p.HasSign() && h.takesRequest() {
			p.Recorded = s.HasRecorded()
			text = p.Ask()
		}
		s.SetProgress(p)
	})
	if err != nil {
		return "", err
	}
	return h.countAs(tally.Request, 1, text), nil
}

// takesRequest reports whether text at this event is added, once, to a turn that is under way. If not, the sign waits for one that is.
// Text at a stop would force another turn, and OpenCode sends what a start says with every later request.
func (h *handler) takesRequest() bool {
	isRepeated := h.event == host.SessionStart && h.host.ID == "opencode"
	return h.acceptsText(h.event) && h.event != host.Stop && !isRepeated
}

package hooks

import (
	"cmp"
	"context"

	"mesh/capture"
	"mesh/capture/transcript"
	"mesh/engine/session"
)

// stop ends a turn: it passes on urgent mail, notes the agent's answer and, with consent, captures from the transcript.
func (h *handler) stop(ctx context.Context) error {
	if h.Subagent != "" { // Copilot CLI runs this hook for them too, but the session's turn goes on
		return nil
	}
	h.interruptForMail()
	if err := h.noteAnswered(); err != nil {
		return err
	}
	h.awaitTranscript()

	answer := h.lastAnswer()
	if err := h.recordActivity(func(s *session.Activity) { s.Summarise(answer) }); err != nil {
		return err
	}

	clone := h.project.Clone
	mayCapture := clone.CaptureAtStop || h.engine.Settings.EnableAutoSync
	if clone.ID == "" || !mayCapture {
		return nil
	}
	_, err := capture.Propose(ctx, h.engine, h.caller, h.transcript())
	return err
}

// lastAnswer is what the agent said at the end of its turn, if other agents may see that.
func (h *handler) lastAnswer() string {
	if h.engine.Projects.Policy.MayReadPrivate(h.caller) {
		return "" // it may quote private memories
	}
	if answer := cmp.Or(h.LastMessage, h.Response); answer != "" {
		return answer
	}
	return transcript.LastAnswer(h.transcript())
}

package hooks

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"mesh/engine/brief"
	"mesh/engine/markdown"
	"mesh/engine/project"
	"mesh/engine/tally"
	"mesh/installer/host"
)

func noBrief(err error) string {
	return "Mesh has no brief for this project: " + markdown.Inline(err.Error()) + ". Tell the user to run `mesh doctor`.\n"
}

// movedNotice tells a session that starts through the mesh on PATH why it may have no tools.
func (h *handler) movedNotice() string {
	if h.MovedBinary == nil || h.event != h.host.BriefEvent() {
		return ""
	}
	gone, err := h.MovedBinary(h.project.Place, h.host)
	if err != nil || gone == "" { // `mesh status` reports settings that cannot be read
		return ""
	}
	return "\nMesh's program has moved from " + markdown.Inline(gone) + ", so its tools may not start. Tell the user to run `mesh doctor`.\n"
}

// brief gives a starting session or subagent the project's brief.
func (h *handler) brief(ctx context.Context) error {
	if h.isRepeatedStart() {
		return nil // lateBrief has seen to it
	}
	text, err := h.composeBrief(ctx)
	if err != nil {
		h.tell(text)
		return err
	}
	request, requestErr := h.requestAtStart()
	tellErr := h.tellOnce(h.payload.Source+h.Subagent+text, text+request)
	return errors.Join(requestErr, tellErr)
}

// isRepeatedStart reports whether the event is a start that the session may have had before.
func (h *handler) isRepeatedStart() bool {
	return h.event == host.SessionStart && h.host.Hooks.RepeatsStart
}

// composeBrief has something to tell even with an error.
func (h *handler) composeBrief(ctx context.Context) (string, error) {
	// A long catch-up must leave time for the brief itself.
	ctx, cancel := context.WithTimeout(ctx, sessionBudget/2)
	defer cancel()

	compose := h.engine.Reports.Brief
	if h.Subagent != "" || h.event == host.SubagentStart {
		compose = h.engine.Reports.SubagentBrief
	}
	reader := h.caller
	reader.Dir = cmp.Or(h.launchDir, reader.Dir)

	var moved string
	var looking sync.WaitGroup
	looking.Go(func() { moved = h.movedNotice() })
	reply, err := compose(ctx, reader, brief.Request{})
	looking.Wait()
	if err != nil {
		return noBrief(err), err
	}
	return h.countAs(tally.Brief, 1, reply.Markdown) + moved, nil
}

// explainNoMemory tells a starting session why a folder that seems to be a known project has no memory.
func (h *handler) explainNoMemory(place project.Place) error {
	if h.event != host.SessionStart || h.Invocation > 0 {
		return nil
	}
	note, err := h.engine.Projects.Places.ApartNote(place)
	note = strings.TrimSpace(note + " " + h.engine.Sharing.Invitation(place))
	if note != "" {
		h.notify("Mesh: " + note + "\n")
	}
	return err
}

package hooks

import (
	"context"
	"slices"

	"mesh/engine/project"
	"mesh/installer/host"
)

// handleInSuperproject lets a session in a submodule, which has no store, count as one in the project around it.
// The hooks of tools stay silent there, since their paths and commits are the submodule's.
func (h *handler) handleInSuperproject(ctx context.Context, place project.Place) (handled bool, err error) {
	projects := h.engine.Projects
	events := []host.Event{host.SessionStart, host.SubagentStart, host.Prompt, host.SessionEnd}
	if !slices.Contains(events, h.event) || projects.Policy.IsLocked(h.caller) {
		return false, nil
	}
	outer := projects.Places.Superproject(ctx, place)
	if outer.Root == "" {
		return false, nil
	}
	h.caller.Dir = outer.Root
	return true, h.handle(ctx, outer)
}

package engine

import (
	"cmp"
	"context"

	"mesh/engine/caller"
)

// The operations that are no tool, in the form that the table takes.

type itemRef struct {
	ItemID string `json:"item_id" required:"true" doc:"Such as task-3"`
}

func (e *Engine) showTask(ctx context.Context, c caller.Caller, ref itemRef) (ShownItem, error) {
	return e.ShowTask(ctx, c, ref.ItemID)
}

type agentFilter struct {
	Runtime    string `json:"runtime"`
	Capability string `json:"capability"`
}

func (e *Engine) listAgents(ctx context.Context, c caller.Caller, filter agentFilter) (Peers, error) {
	return e.Agents(ctx, c, AgentQuery{Runtime: filter.Runtime, Capability: filter.Capability})
}

type auditFilter struct {
	Action string `json:"action" doc:"Such as learn"`
	Limit  *int   `json:"limit" doc:"Default 50"`
}

func (e *Engine) auditEvents(ctx context.Context, c caller.Caller, filter auditFilter) (Calls, error) {
	const defaultLimit = 50
	return e.Audit(ctx, c, filter.Action, *cmp.Or(filter.Limit, new(defaultLimit)))
}

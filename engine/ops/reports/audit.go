package reports

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mesh/engine/audit"
	"mesh/engine/caller"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// AuditRequest selects calls from the audit log.
type AuditRequest struct {
	Action string `json:"action" doc:"Such as learn"`
	Limit  *int   `json:"limit" doc:"Default 50"`
}

// AuditReply lists calls, newest first.
type AuditReply struct {
	Calls []audit.Call `json:"events"`
	project.Scope
}

// Audit returns the latest calls of one action, or of all.
func (o *Ops) Audit(ctx context.Context, c caller.Caller, request AuditRequest) (AuditReply, error) {
	const defaultLimit = 50
	limit := *cmp.Or(request.Limit, new(defaultLimit))
	if limit < 1 {
		return AuditReply{}, fmt.Errorf("limit is %d: give 1 or more", limit)
	}
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return AuditReply{}, err
	}
	action := strings.TrimPrefix(strings.ToLower(request.Action), "mesh_")
	calls, err := p.Store.Audit.Latest(action, limit)
	if err != nil {
		return AuditReply{}, err
	}
	return AuditReply{calls, p.Scope()}, nil
}

// AuditedActions lists the actions that the audit log has calls of.
func (o *Ops) AuditedActions(ctx context.Context, c caller.Caller) ([]string, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return nil, err
	}
	return p.Store.Audit.Actions()
}

// Subjects is what some ids stand for, by those ids. What is gone or hidden is left out.
type Subjects struct {
	Memories map[string]memory.Excerpt
	Tasks    map[string]string // names such as task-3
}

// Subjects looks ids up, such as those in the audit log.
func (o *Ops) Subjects(ctx context.Context, c caller.Caller, ids []string) (Subjects, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return Subjects{}, err
	}
	p.AllowReview()
	memories, err := p.Memories.Named(p.Caller, ids)
	if err != nil {
		return Subjects{}, err
	}
	items, err := p.Tasks.ByID(p.Caller, ids)
	if err != nil {
		return Subjects{}, err
	}
	subjects := Subjects{Memories: memories, Tasks: map[string]string{}}
	for id, item := range items {
		subjects.Tasks[id] = item.ShortID
	}
	return subjects, nil
}

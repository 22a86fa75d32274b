package sharing

import (
	"context"
	"errors"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
	"mesh/engine/team"
)

// WaitingRequest asks what waits to be shared.
type WaitingRequest struct {
	Declined bool `json:"declined" doc:"List what was declined instead"`
	Limit    *int `json:"limit" doc:"Default 100"`
}

// WaitingReply lists what waits for a person's yes before the team gets it, oldest first.
type WaitingReply struct {
	Hold    team.Hold      `json:"hold,omitempty"` // empty if the namespace is not shared
	Entries []WaitingEntry `json:"entries"`
	team.HeldCounts
	project.Scope
}

// WaitingEntry is a memory or a task as it would be sent. One of its pointers is set.
type WaitingEntry struct {
	ID      string         `json:"id"`
	Version int            `json:"version"`           // given with a verdict, it confines that to what is shown here
	By      string         `json:"by"`                // who changed it last
	IsEdit  bool           `json:"is_edit,omitempty"` // the team has an earlier version
	Memory  *memory.Memory `json:"memory,omitempty"`
	Task    *task.Item     `json:"task,omitempty"`
}

// Waiting lists what waits to be shared. It needs no network.
func (o *Ops) Waiting(ctx context.Context, c caller.Caller, request WaitingRequest) (reply WaitingReply, err error) {
	p, err := o.projects.Begin(ctx, c, "team_waiting", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	limit := 100
	if request.Limit != nil {
		limit = *request.Limit
	}
	if limit < 1 {
		return reply, fmt.Errorf("limit is %d: give 1 or more", limit)
	}
	reply = WaitingReply{Entries: []WaitingEntry{}, Scope: p.QuotingScope()}
	t := team.Of(p)
	status, err := t.Settings()
	if err != nil || !status.Joined {
		return reply, err
	}
	held, counts, err := t.Held(request.Declined, limit)
	if err != nil {
		return reply, err
	}
	reply.Hold = status.Holds()
	reply.HeldCounts = counts
	for _, h := range held {
		entry, err := loadEntry(p, h)
		if err != nil {
			return reply, err
		}
		reply.Entries = append(reply.Entries, entry)
	}
	return reply, nil
}

func loadEntry(p *project.Project, held team.Held) (WaitingEntry, error) {
	entry := WaitingEntry{ID: held.ID, Version: held.Version, By: held.By, IsEdit: held.IsEdit}
	if held.IsTask {
		shown, err := p.Tasks.Show(p.Caller, held.ID)
		entry.Task = &shown.Item
		return entry, err
	}
	history, err := p.Memories.History(p.Caller, memory.Ref{MemoryID: held.ID})
	entry.Memory = &history.Memory
	return entry, err
}

// Verdict names what a person approves or declines.
type Verdict struct {
	IDs     []string `json:"ids" required:"true" doc:"Of memories or tasks that wait, or were declined"`
	Version int      `json:"version" doc:"With one id: the version that was shown. Any other is refused"`
}

// Approve lets the next sync send some memories or tasks as they stand. A later edit waits again.
func (o *Ops) Approve(ctx context.Context, c caller.Caller, verdict Verdict) (project.StatusReply, error) {
	return o.decide(ctx, c, verdict, "approve")
}

// Decline keeps some memories or tasks on this machine, where they stay in use. If the team has one, its next edit waits again.
func (o *Ops) Decline(ctx context.Context, c caller.Caller, verdict Verdict) (project.StatusReply, error) {
	return o.decide(ctx, c, verdict, "decline")
}

func (o *Ops) decide(ctx context.Context, c caller.Caller, verdict Verdict, verb string) (reply project.StatusReply, err error) {
	if c.IsAgent() {
		return reply, caller.Refuse("only a person can %s what waits to be shared: ask them to run `mesh team review`", verb)
	}
	if len(verdict.IDs) == 0 || verdict.Version != 0 && len(verdict.IDs) > 1 {
		return reply, errors.New("give one id with its version, or one or more ids without")
	}
	if err := o.checkJoined(ctx, c); err != nil {
		return reply, err
	}
	p, err := o.projects.Begin(ctx, c, "team_"+verb, project.Writes)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if verdict.Version != 0 {
		p.Caller.Seen = verdict.Version
	}
	var prefixes []string
	for _, name := range verdict.IDs {
		prefixes = append(prefixes, idOf(p, name))
	}
	ids, err := team.Of(p).Decide(p.Caller, prefixes, verb == "approve")
	if err != nil {
		return reply, err
	}
	p.Touched(ids[0])
	return project.StatusReply{Status: verb + "d", Scope: p.Scope()}, nil
}

// idOf turns a name such as task-3 into an id, and leaves anything else as it is.
func idOf(p *project.Project, name string) string {
	if shown, err := p.Tasks.Show(p.Caller, name); err == nil && shown.Item.ShortID == name {
		return shown.Item.ID
	}
	return name
}

// SetHold changes what waits for a yes, for the whole team, and syncs.
func (o *Ops) SetHold(ctx context.Context, c caller.Caller, hold team.Hold) (SyncReply, error) {
	if c.IsAgent() {
		return SyncReply{}, project.OnlyPerson("team hold")
	}
	if err := choice.Pick("hold", &hold, team.HoldInstructions); err != nil {
		return SyncReply{}, err
	}
	if err := o.checkJoined(ctx, c); err != nil {
		return SyncReply{}, err
	}
	return o.syncAfter(ctx, c, "team_hold", func(t *team.Team) error { return t.SetHold(ctx, hold) })
}

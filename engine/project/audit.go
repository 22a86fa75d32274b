package project

import (
	"context"
	"strings"
	"time"

	"mesh/engine/audit"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// call is an operation under way, as the audit log will have it.
type call struct {
	action   string
	effect   Effect
	start    time.Time
	subjects []string
}

// Begin opens the caller's project for an operation that goes in the audit log. It is used like this:
//
//	p, err := projects.Begin(ctx, c, "learn", project.Writes)
//	if err != nil {
//		return reply, err
//	}
//	defer p.End(&err)
func (ps *Projects) Begin(ctx context.Context, c caller.Caller, action string, effect Effect) (*Project, error) {
	start := time.Now()
	p, err := ps.Open(ctx, c, effect)
	if err != nil {
		return nil, err
	}
	p.begin(ctx, call{action: action, effect: effect, start: start})
	return p, nil
}

func (p *Project) begin(ctx context.Context, c call) {
	p.call = c
	if !p.Caller.ReadOnly {
		p.Store.prepareAudit()
	}
	p.markPresent(ctx)
}

// End records the operation that Begin began. It takes the operation's own error, and may set it.
func (p *Project) End(err *error) {
	if *err == nil && p.call.effect != Reads {
		*err = p.dropSummariesAtHome()
	}
	if p.Caller.ReadOnly || p.Caller.Browsing {
		return
	}
	p.Store.Audit.Add(audit.Call{
		At:             store.At(p.call.start),
		Action:         p.call.action,
		Author:         p.Caller.Author(),
		Session:        p.Caller.Session,
		Micros:         time.Since(p.call.start).Microseconds(),
		Failed:         *err != nil,
		IncludePrivate: p.Caller.IncludePrivate,
		Subjects:       p.call.subjects,
	})
	p.Store.active.add(p.Caller.Session, p.Caller.Process)
	p.Store.flushSoon()
}

// Touched names, for the audit log, a row that the call wrote or returned. Only what looks like an id goes in.
func (p *Project) Touched(id string) {
	const longestID = 20
	id = strings.ToLower(id)
	if id == "" || len(id) > longestID || strings.Trim(id, "0123456789abcdef") != "" {
		return
	}
	p.call.subjects = append(p.call.subjects, id)
}

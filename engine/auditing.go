package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"mesh/engine/audit"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// audited opens the caller's project, does an operation's work there, and notes the call.
func audited[O any](ctx context.Context, open func(context.Context, caller.Caller, Effect) (*Project, error),
	c caller.Caller, action string, effect Effect, work func(*Project) (O, error),
) (out O, err error) {
	start := time.Now()
	p, err := open(ctx, c, effect)
	if err != nil {
		return out, err
	}
	if !p.Caller.ReadOnly {
		p.store.prepareAudit.Do(func() { go p.store.audit.Prepare() })
	}
	p.engine.attend(ctx, p)
	if out, err = work(p); err == nil && effect != Reads {
		err = p.passOnHush(store.At(start))
	}
	if !p.Caller.ReadOnly && !c.Browsing {
		p.store.audit.Add(audit.Call{At: store.At(start), Action: action, Author: c.Author(), Session: c.Session,
			Micros: time.Since(start).Microseconds(), Failed: err != nil, IncludePrivate: p.Caller.IncludePrivate, Subjects: p.subjects})
		p.store.alive.add(c.Session, c.Process)
		p.store.flushSoon()
	}
	return out, err
}

// touched names, for the audit log, a row that the call wrote or returned. Only what looks like an id goes in.
func (p *Project) touched(id string) {
	if id = strings.ToLower(id); id != "" && len(id) <= 20 && strings.Trim(id, "0123456789abcdef") == "" {
		p.subjects = append(p.subjects, id)
	}
}

// Calls is Audit's reply.
type Calls struct {
	Calls []audit.Call `json:"events"`
	Scope
}

// Audit returns the latest calls, newest first: those of one action, or with none of all.
func (e *Engine) Audit(ctx context.Context, c caller.Caller, action string, limit int) (Calls, error) {
	if limit < 1 {
		return Calls{}, fmt.Errorf("limit is %d: give 1 or more", limit)
	}
	p, err := e.Project(ctx, c, Reads)
	if err != nil {
		return Calls{}, err
	}
	calls, err := p.store.audit.Latest(strings.TrimPrefix(strings.ToLower(action), "mesh_"), limit)
	return Calls{calls, p.scope()}, err
}

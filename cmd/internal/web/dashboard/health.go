package dashboard

import (
	"context"
	"sync"
	"time"

	"mesh/cmd/internal/health"
	"mesh/engine"
	"mesh/engine/caller"
)

// healthCache keeps each project's latest health, since finding it out reads many files and runs git.
type healthCache struct {
	engine *engine.Engine
	getenv func(string) string

	mu     sync.Mutex
	latest map[string]projectHealth
}

type projectHealth struct {
	Components []health.Component // nil until the first reading is in
	Renewing   bool               // so the page should look again shortly
	readAt     time.Time
}

// get never waits: a reading that has aged is renewed in the background.
func (c *healthCache) get(r *request) projectHealth {
	const maxAge = 5 * time.Second
	c.mu.Lock()
	defer c.mu.Unlock()

	last := c.latest[r.Project]
	if !last.Renewing && time.Since(last.readAt) > maxAge {
		last.Renewing = true
		c.latest[r.Project] = last
		go c.renew(r.ctx, r.caller, r.Project)
	}
	return last
}

func (c *healthCache) renew(ctx context.Context, person caller.Caller, project string) {
	components := c.read(ctx, person)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest[project] = projectHealth{Components: components, readAt: time.Now()}
}

// read lists what `mesh status` says of a project's set-up.
func (c *healthCache) read(ctx context.Context, person caller.Caller) []health.Component {
	status, err := health.ReadStatus(ctx, c.engine, person, c.getenv)
	if err != nil {
		return []health.Component{health.Problem(err.Error())}
	}

	components := status.Components()
	if !status.SetUp {
		components = append(components, status.Project())
	}
	return append(components, status.Search())
}

// faults counts the components that are faulty.
func (h projectHealth) faults() (count int) {
	for _, component := range h.Components {
		if component.State == health.Faulty {
			count++
		}
	}
	return count
}

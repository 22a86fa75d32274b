package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/registry"
	"mesh/engine/task"
)

// Glance is how a project stands, for its person.
type Glance struct {
	Memories         memory.Counts
	Tasks            task.Counts
	Conflicts, Stale int
	Blocked          task.Listed // the most urgent one, and how many more
	Days             []DayOfWork // oldest first

	Brief  brief.Brief
	Budget int      // in tokens
	Host   string   // whose brief it is
	Hosts  []string // that have started a session here, the latest first
}

// DayOfWork counts what one day added.
type DayOfWork struct {
	Date                        time.Time
	Memories, Finished, Commits int
}

// Glance covers the last so many days. Its brief is the one for a host, by default the last to have started a session.
func (e *Engine) Glance(ctx context.Context, c caller.Caller, host string, days int) (Glance, error) {
	return audited(ctx, e.Ledger, c, "glance", Reads, func(p *Project) (g Glance, err error) {
		var errs [8]error
		g.Memories, errs[0] = p.Memories.Count(p.Caller)
		g.Tasks, errs[1] = p.Tasks.Count(p.Caller)
		g.Conflicts, errs[2] = p.Memories.OpenConflicts(p.Caller)
		_, g.Stale, errs[3] = p.Memories.Outdated(p.Caller, 0)
		g.Blocked, errs[4] = p.Tasks.List(p.Caller, task.Listing{Status: task.Selection(task.Blocked), Limit: new(1)})
		g.Days, errs[5] = p.daysOfWork(store.LastDays(days))
		g.Hosts, errs[6] = e.briefedHosts(p.Place)
		if len(g.Hosts) > 0 {
			host = cmp.Or(host, g.Hosts[0])
		}
		settings, _ := p.Config()
		g.Host, g.Budget = caller.Name(host), settings.Brief.MaxTokens
		g.Brief, errs[7] = e.previewBrief(ctx, *p, g.Host)
		return g, cmp.Or(errs[:]...)
	})
}

// previewBrief is no session of the host's, and since it may change nothing, it delivers no mail.
func (e *Engine) previewBrief(ctx context.Context, p Project, host string) (brief.Brief, error) {
	p.Caller = caller.Caller{Agent: host, Dir: p.Caller.Dir, Worktree: p.Caller.Worktree, ReadOnly: true, Browsing: true}
	seat, _ := e.Seat(ctx, &p) // as for the agent itself, a fault in the network only leaves that part out
	briefed, err := e.brief(ctx, &p, brief.Request{}, seat)
	return briefed.Brief, err
}

func (e *Engine) briefedHosts(place Place) (hosts []string, err error) {
	health, err := e.Health(place)
	slices.SortStableFunc(health, func(a, b registry.Health) int { return cmp.Compare(b.OKAt, a.OKAt) })
	for _, h := range health {
		if words := strings.Fields(h.Subject); len(words) > 1 && h.Subject == HookSubject(words[1], "session-start") && h.OKAt != 0 {
			hosts = append(hosts, words[1])
		}
	}
	return hosts, err
}

func (p *Project) daysOfWork(days store.Days) ([]DayOfWork, error) {
	memories, memoriesErr := p.Memories.ByDay(p.Caller, days)
	finished, commits, err := p.Tasks.ByDay(p.Caller, days)
	work := make([]DayOfWork, len(memories))
	for i := range work {
		work[i] = DayOfWork{days[i].Local(), memories[i], finished[i], commits[i]}
	}
	return work, cmp.Or(memoriesErr, err)
}

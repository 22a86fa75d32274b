package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/tally"
	"mesh/engine/task"
)

// Overview is how a project stands, for its person.
type Overview struct {
	Memories memory.Counts
	Tasks    task.Counts
	Stale    int         // memories that have faded, or that the code has made stale
	Blocked  task.Listed // the most urgent one, and how many more
	Days     []DayCounts // oldest first
	Week     tally.Week

	Brief brief.Brief
	Pins  Pins
	Host  string   // whose brief it is
	Hosts []string // that have started a session here, the latest first
}

// DayCounts counts what one day added.
type DayCounts struct {
	Date                        time.Time
	Memories, Finished, Commits int
}

// Overview covers the last so many days. Its brief is the one for a host, by default the last to have started a session.
func (o *Ops) Overview(ctx context.Context, c caller.Caller, host string, days int) (overview Overview, err error) {
	p, err := o.projects.Begin(ctx, c, "glance", project.Reads)
	if err != nil {
		return overview, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	overview, err = count(p)
	if err != nil {
		return overview, err
	}
	overview.Days, err = countByDay(p, store.LastDays(days))
	if err != nil {
		return overview, err
	}
	overview.Week, _ = o.projects.Stores.Tally(p.Namespace).Week(time.Now()) // the status says what is wrong with it
	overview.Hosts, err = o.briefedHosts(p.Place)
	if err != nil {
		return overview, err
	}
	overview.Host = hostOr(host, overview.Hosts)
	overview.Brief, err = o.previewBrief(ctx, p, overview.Host)
	if err != nil {
		return overview, err
	}
	overview.Pins, err = pinsIn(p, overview.Brief)
	return overview, err
}

func count(p *project.Project) (overview Overview, err error) {
	overview.Memories, err = p.Memories.Count(p.Caller)
	if err != nil {
		return overview, fmt.Errorf("counting the memories: %w", err)
	}
	overview.Stale, err = p.Memories.CountStale(p.Caller)
	if err != nil {
		return overview, fmt.Errorf("counting the stale memories: %w", err)
	}
	overview.Tasks, err = p.Tasks.Count(p.Caller)
	if err != nil {
		return overview, fmt.Errorf("counting the tasks: %w", err)
	}
	overview.Blocked, err = p.Tasks.List(p.Caller, task.Listing{Status: task.Selection(task.Blocked), Limit: new(1)})
	if err != nil {
		return overview, fmt.Errorf("listing the blocked tasks: %w", err)
	}
	return overview, nil
}

func countByDay(p *project.Project, days store.Days) ([]DayCounts, error) {
	memories, err := p.Memories.ByDay(p.Caller, days)
	if err != nil {
		return nil, fmt.Errorf("counting memories by day: %w", err)
	}
	finished, commits, err := p.Tasks.ByDay(p.Caller, days)
	if err != nil {
		return nil, fmt.Errorf("counting tasks by day: %w", err)
	}
	counts := make([]DayCounts, len(memories))
	for i := range counts {
		counts[i] = DayCounts{Date: days[i].Local(), Memories: memories[i], Finished: finished[i], Commits: commits[i]}
	}
	return counts, nil
}

// previewBrief builds the brief that a host would get. The caller is read-only, so no mail counts as delivered.
func (o *Ops) previewBrief(ctx context.Context, p *project.Project, host string) (brief.Brief, error) {
	asHost := p.As(caller.Caller{Agent: host, Dir: p.Caller.Dir, Worktree: p.Caller.Worktree, ReadOnly: true, Browsing: true})
	reply, err := o.buildBrief(ctx, asHost, brief.Request{}, agentMailbox(ctx, asHost))
	return reply.Brief, err
}

// briefedHosts lists the hosts whose session-start hook has run here, the latest first.
func (o *Ops) briefedHosts(place project.Place) ([]string, error) {
	health, err := o.projects.Places.Health(place)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(health, func(a, b registry.Health) int { return cmp.Compare(b.OKAt, a.OKAt) })
	var hosts []string
	for _, h := range health {
		words := strings.Fields(h.Subject)
		if h.OKAt != 0 && len(words) > 1 && h.Subject == project.HookSubject(words[1], "session-start") {
			hosts = append(hosts, words[1])
		}
	}
	return hosts, nil
}

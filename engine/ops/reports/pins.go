package reports

import (
	"context"

	"mesh/engine/brief"
	"mesh/engine/caller"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// Pins tells which pinned memories agents are really given.
type Pins struct {
	LeftOut map[string]memory.Obstacle // by id, those that the brief does not have
	Budget  int                        // of the brief, in tokens
}

// Pins builds the brief that the last host to start a session would get, and compares the pins with it.
func (o *Ops) Pins(ctx context.Context, c caller.Caller) (Pins, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return Pins{}, err
	}
	hosts, err := o.briefedHosts(p.Place)
	if err != nil {
		return Pins{}, err
	}
	preview, err := o.previewBrief(ctx, p, hostOr("", hosts))
	if err != nil {
		return Pins{}, err
	}
	return pinsIn(p, preview)
}

func pinsIn(p *project.Project, preview brief.Brief) (Pins, error) {
	pinned, err := p.Memories.Pins(p.Caller)
	if err != nil {
		return Pins{}, err
	}
	settings, _ := p.Config() // the brief says what is wrong with it
	for _, id := range preview.MemoryIDs {
		delete(pinned, id)
	}
	return Pins{LeftOut: pinned, Budget: settings.Brief.MaxTokens}, nil
}

// hostOr is the host that was asked for, or else the last to have started a session.
func hostOr(host string, hosts []string) string {
	if host == "" && len(hosts) > 0 {
		host = hosts[0]
	}
	return caller.Name(host)
}

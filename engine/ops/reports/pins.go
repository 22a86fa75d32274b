package reports

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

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

// WithoutRoom counts the pins that do not fit in the brief.
func (p Pins) WithoutRoom() (n int) {
	for _, obstacle := range p.LeftOut {
		if obstacle == memory.NoRoom {
			n++
		}
	}
	return n
}

func (p Pins) warnings(justPinned []string) (warnings []string) {
	leftOut := map[memory.Obstacle]int{}
	for _, id := range justPinned {
		if obstacle, found := p.LeftOut[id]; found {
			leftOut[obstacle]++
		}
	}
	some := func(n int) string {
		if len(justPinned) == 1 {
			return "it"
		}
		return fmt.Sprintf("%d of them", n)
	}
	for _, obstacle := range []memory.Obstacle{memory.IsPrivate, memory.IsStale, memory.IsElsewhere} {
		if n := leftOut[obstacle]; n > 0 {
			warnings = append(warnings, fmt.Sprintf("the brief leaves %s out, as %s", some(n), obstacle))
		}
	}

	if n := leftOut[memory.NoRoom]; n > 0 {
		return append(warnings, p.noRoomFor(some(n), n))
	}
	if n := p.WithoutRoom(); n > 0 {
		return append(warnings, p.noRoomFor(english.Plural(n, "other pin", ""), n))
	}
	return warnings
}

func (p Pins) noRoomFor(subject string, n int) string {
	return fmt.Sprintf("%s %s not fit in the brief's %d tokens: unpin or shorten some, or raise max_tokens under [brief] in .mesh.toml",
		subject, english.PluralWord(n, "does", "do"), p.Budget)
}

// Pins builds the brief that the last host to start a session would get, and compares the pins with it.
func (o *Ops) Pins(ctx context.Context, c caller.Caller) (Pins, error) {
	p, err := o.projects.Open(ctx, c, project.Reads)
	if err != nil {
		return Pins{}, err
	}
	return o.pins(ctx, p)
}

// PinWarnings tells whoever has just pinned some memories which of them the brief leaves out, and if other pins have no room.
func (o *Ops) PinWarnings(ctx context.Context, p *project.Project, ids ...string) []string {
	pins, err := o.pins(ctx, p)
	if err != nil {
		return []string{"the brief could not be checked: " + err.Error()}
	}
	return pins.warnings(ids)
}

func (o *Ops) pins(ctx context.Context, p *project.Project) (Pins, error) {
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

package installer

import (
	"context"
	"path/filepath"
	"strings"

	"mesh/installer/host"
)

// advise notes what is left for the person.
func (p *Plan) advise(ctx context.Context, site Site, hosts []host.Host, options Options) {
	if options.Scope == Project {
		p.adviseTeam(ctx, site)
	}
	for _, h := range hosts {
		steps := []string{h.Trust.Always}
		if options.Scope == Project {
			steps = append(steps, h.Trust.Project)
		}
		if !options.NoHooks || options.Guard {
			steps = append(steps, h.Trust.Hooks)
		}
		for _, step := range steps {
			if step != "" {
				p.notef("in %s, %s", h.Name, step)
			}
		}
		if options.Guard && len(h.Calls(true)) == 0 {
			p.notef("%s has no hook that could guard its shell", h.Name)
		}
	}
}

// adviseTeam notes what would keep the committed files from working.
func (p *Plan) adviseTeam(ctx context.Context, site Site) {
	found := onPath("mesh", site.Getenv)
	folder := filepath.Dir(site.Binary)
	if len(found) == 0 {
		p.notef("agents start `mesh server`, but mesh is not on PATH: add %s to it", folder)
	} else if !sameFile(found[0], site.Binary) {
		p.notef("agents start `mesh server`, but the first mesh on PATH is another, %s: put %s before it", found[0], folder)
	}
	if ignored := p.ignoredFiles(ctx, site); len(ignored) > 0 {
		p.notef("git ignores %s; for teammates and other work trees to get the same, use `git add -f`", strings.Join(ignored, ", "))
	}
}

// ignoredFiles lists the plan's files in the work tree that git would leave out of a commit.
func (p *Plan) ignoredFiles(ctx context.Context, site Site) (ignored []string) {
	if site.Repo == nil {
		return nil
	}
	for _, pieces := range p.files {
		first := pieces[0]
		if first.base != inTree || first.python || !site.Repo.Ignored(first.path) {
			continue
		}
		if _, tracked, _ := site.Repo.Committed(ctx, first.path); !tracked { // in doubt, the note is shown
			ignored = append(ignored, first.path)
		}
	}
	return ignored
}

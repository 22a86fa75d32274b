package installer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// Scope is whose files an install writes.
type Scope int

// The scopes. Hooks and consents go in the user's files in all of them.
const (
	Project Scope = iota
	User
	Stealth // one project's git hooks and the user's files, so nothing in the work tree
)

// holds reports whether a host's path is one of the scope's own.
func (s Scope) holds(path string) bool { return host.IsUser(path) == (s != Project) }

// Options are the choices of `mesh init` and `mesh install`.
type Options struct {
	Scope      Scope
	Hosts      []string      // ids or "all"; empty: those detected
	Namespace  string        // empty: an existing .mesh.toml stays as it is
	Agent      *config.Agent // the table to write, if any
	NoHooks    bool
	Guard      bool // hooks deny catastrophic shell commands
	AllowTools bool // Mesh's tools run without a prompt
	Force      bool // replace an edited skill, and another server called mesh
}

// PlanInstall works out what an install would do. It writes nothing.
func PlanInstall(ctx context.Context, site Site, options Options) (*Plan, error) {
	if !filepath.IsAbs(site.Binary) || strings.ContainsAny(site.Binary, "\r\n") {
		return nil, fmt.Errorf("hooks cannot call mesh at %q: install it at an absolute path of one line", site.Binary)
	}
	if options.Namespace != "" {
		if err := config.CheckNamespace(options.Namespace); err != nil {
			return nil, err
		}
	}
	site.renewsHooks = true
	project, err := config.DefaultProject(), error(nil)
	if site.Root != "" {
		project, err = config.LoadProject(site.Root)
	}
	hosts, hostsErr := site.chooseHosts(options)
	gitHooks, gitErr := site.gitHooks(ctx, site.thisBinary)
	if err := cmp.Or(err, hostsErr, gitErr); err != nil {
		return nil, err
	}
	plan, rules := &Plan{Steps: []Step{}}, site.readRules(project)
	var pieces []piece
	if options.Scope == Project {
		pieces = append(pieces, namespaceSetting(options.Namespace))
		if options.Agent != nil {
			pieces = append(pieces, agentTable("", *options.Agent))
		}
	}
	if !options.NoHooks {
		pieces = append(pieces, gitHooks...)
	}
	python := plan.python(site, hosts, options)
	for _, p := range python {
		rules.without(p)
	}
	// The Python Mesh's MCP entries go last, since one in a file that its host reads is first made to start this Mesh.
	isServer := func(p piece) bool { return p.kind == MCP }
	pieces = slices.Concat(pieces, slices.DeleteFunc(slices.Clone(python), isServer), plan.rules(site, rules, hosts, options.Scope), site.skills(hosts, options))
	for _, h := range hosts {
		plan.Hosts = append(plan.Hosts, h.ID)
		own := options
		own.NoHooks = options.NoHooks && !slices.ContainsFunc(python, func(p piece) bool { return p.host == h.ID && p.kind == SessionHook })
		pieces = append(pieces, site.connect(h, own)...)
	}
	pieces = append(pieces, slices.DeleteFunc(python, func(p piece) bool { return !isServer(p) })...)
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.alias != "" && isReleased(project, p.alias) })
	if options.Scope == Stealth {
		pieces = plan.outsideTree(site, pieces)
	}
	if err := plan.add(site, pieces); err != nil {
		return nil, err
	}
	plan.advise(ctx, site, hosts, options)
	return plan, nil
}

// outsideTree leaves out those of the user's files that lie in the work tree, as in a repository of dotfiles.
func (p *Plan) outsideTree(site Site, pieces []piece) []piece {
	return slices.DeleteFunc(pieces, func(own piece) bool {
		_, inside := within(disk.Resolve(site.Root), disk.Resolve(site.locate(own)))
		if inside = inside && own.base == atUser; inside {
			p.notef("%s is left alone: it is in this work tree; `mesh install --hooks` writes it", site.name(own))
		}
		return inside
	})
}

// connect is the pieces that are one host's own.
func (s Site) connect(h host.Host, options Options) (pieces []piece) {
	if file := serverFile(h, options.Scope); file != "" {
		pieces = append(pieces, s.server(h, file, options.Force), s.visibleTools(h, file))
	}
	if !options.NoHooks {
		pieces = append(pieces, s.hostHooks(h, SessionHook, s.thisBinary)...)
	}
	if options.Guard {
		pieces = append(pieces, s.hostHooks(h, GuardHook, s.thisBinary)...)
	}
	if options.AllowTools && h.Allow.User != "" {
		pieces = append(pieces, s.permission(h))
	}
	return pieces
}

// python finds what the Python Mesh installed in the scope. Its hooks would double the brief from any scope.
func (p *Plan) python(site Site, hosts []host.Host, options Options) (found []piece) {
	for _, h := range hosts {
		for _, old := range site.pythonPieces(h) {
			switch c, err := site.examine(old); {
			case err != nil || !c.needed():
			case options.Scope.holds(old.alias) || old.kind == SessionHook && old.base == atUser && !options.NoHooks:
				found = append(found, old)
				p.notef("this replaces the Python Mesh's install, and leaves its package and its data as they are")
			case old.base == atUser:
				p.notef("the Python Mesh is also installed for your user; `mesh install` replaces it")
			}
		}
	}
	return found
}

// rules takes on the files that hold a block already, and as few more as the hosts need.
func (p *Plan) rules(site Site, files rulesFiles, hosts []host.Host, scope Scope) (pieces []piece) {
	inUse := slices.Concat(hosts, slices.DeleteFunc(host.All(), func(h host.Host) bool { return !site.detected(h) }))
	_, uncovered := files.cover(hosts, scope, inUse)
	for _, h := range uncovered {
		i := slices.IndexFunc(h.Rules, func(file host.RulesFile) bool { return scope.holds(file.Path) && files.hider(file) == "" })
		if i < 0 {
			continue // it has no rules file in this scope
		}
		name := h.Rules[i].Path
		if hidden := files.wouldHide(name, inUse); len(hidden) == 0 {
			_, why := site.examine(files.piece(name, h.ID))
			p.notef("%s gets no rules block, because of %s: %v; mend that and run this again", h.Name, name, why)
		} else if _, left := files.cover([]host.Host{h}, User, inUse); len(left) > 0 {
			p.notef("%s gets no rules block, because a new %s would hide %s from another agent", h.Name, name, hidden[0])
		}
	}
	for _, name := range files.names(func(file *rulesFile) bool { return file.taken() && !file.released }) {
		if scope != Project && !host.IsUser(name) {
			continue
		}
		readers := slices.DeleteFunc(slices.Clone(hosts), func(h host.Host) bool { return !slices.Contains(files.readBy(h), files[name]) })
		for _, h := range readers {
			pieces = append(pieces, files.piece(name, h.ID))
		}
		if len(readers) == 0 && !host.IsUser(name) {
			pieces = append(pieces, files.piece(name, ""))
		}
	}
	return pieces
}

package installer

import (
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
	if err := checkInstall(site, options); err != nil {
		return nil, err
	}
	site.renewsHooks = true
	project, err := site.loadProject()
	if err != nil {
		return nil, err
	}
	hosts, err := site.chooseHosts(options)
	if err != nil {
		return nil, err
	}
	gitHooks, err := site.gitHooks(ctx, site.thisBinary)
	if err != nil {
		return nil, err
	}

	plan := &Plan{Steps: []Step{}}
	for _, h := range hosts {
		plan.Hosts = append(plan.Hosts, h.ID)
	}
	pieces := projectFilePieces(options)
	if !options.NoHooks {
		pieces = append(pieces, gitHooks...)
	}
	pieces = append(pieces, plan.hostPieces(site, project, hosts, options)...)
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

func checkInstall(site Site, options Options) error {
	if !filepath.IsAbs(site.Binary) || strings.ContainsAny(site.Binary, "\r\n") {
		return fmt.Errorf("hooks cannot call mesh at %q: install it at an absolute path of one line", site.Binary)
	}
	if options.Namespace != "" {
		return config.CheckNamespace(options.Namespace)
	}
	return nil
}

func (s Site) loadProject() (config.Project, error) {
	if s.Root == "" {
		return config.DefaultProject(), nil
	}
	return config.LoadProject(s.Root)
}

// projectFilePieces are those in .mesh.toml.
func projectFilePieces(options Options) []piece {
	if options.Scope != Project {
		return nil
	}
	pieces := []piece{namespaceSetting(options.Namespace)}
	if options.Agent != nil {
		pieces = append(pieces, agentTable("", *options.Agent))
	}
	return pieces
}

// hostPieces are all that the hosts get, and the removal of what the Python Mesh gave them.
func (p *Plan) hostPieces(site Site, project config.Project, hosts []host.Host, options Options) []piece {
	rules := site.readRules(project)
	var pieces, pythonServers []piece
	hadPythonHook := map[string]bool{}
	for _, old := range p.findPython(site, hosts, options) {
		switch old.kind {
		case MCP:
			pythonServers = append(pythonServers, old)
			continue
		case Rules:
			rules.assumeApplied(old)
		case SessionHook:
			hadPythonHook[old.host] = true
		}
		pieces = append(pieces, old)
	}

	pieces = append(pieces, p.rulesPieces(site, rules, hosts, options.Scope)...)
	pieces = append(pieces, site.skills(hosts, options)...)
	for _, h := range hosts {
		own := options
		if hadPythonHook[h.ID] { // its brief must not stop
			own.NoHooks = false
		}
		pieces = append(pieces, site.connect(h, own)...)
	}
	// These go last, since an entry in a file that its host reads is first made to start this Mesh.
	return append(pieces, pythonServers...)
}

// outsideTree leaves out those of the user's files that lie in the work tree, as in a repository of dotfiles.
func (p *Plan) outsideTree(site Site, pieces []piece) (kept []piece) {
	root := disk.Resolve(site.Root)
	for _, own := range pieces {
		_, inside := within(root, disk.Resolve(site.locate(own)))
		if inside && own.base == atUser {
			p.notef("%s is left alone: it is in this work tree; `mesh install --hooks` writes it", site.name(own))
			continue
		}
		kept = append(kept, own)
	}
	return kept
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

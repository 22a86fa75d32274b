package installer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/config"
	"mesh/engine/registry"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// UninstallOptions is the choices of `mesh uninstall`. Without any, all goes that is the user's or this project's.
type UninstallOptions struct {
	Hosts         []string // ids or "all"; empty: every host, and also the git hooks and .mesh.toml
	User, Project bool     // only these scopes
	Hooks, Guard  bool     // only these kinds
	Force         bool     // also what was there before Mesh was installed here, and an edited skill
	Namespace     string   // the project's
}

// EndsProject reports whether the project will no longer be set up.
func (r UninstallOptions) EndsProject() bool {
	return (r.Project || !r.User) && !r.Hooks && !r.Guard && (len(r.Hosts) == 0 || slices.Contains(r.Hosts, "all"))
}

type remover struct {
	Site
	UninstallOptions
	hosts       []host.Host
	going, kept []registry.Install
}

// PlanUninstall works out what `mesh uninstall` would do. It writes nothing.
func PlanUninstall(ctx context.Context, site Site, removal UninstallOptions) (*Plan, error) {
	if len(removal.Hosts) == 0 {
		removal.Hosts = []string{"all"}
	}
	if !removal.User && !removal.Project {
		removal.User, removal.Project = true, true
	}
	hosts, hostsErr := namedHosts(removal.Hosts)
	manifest, err := site.manifest()
	if err = cmp.Or(hostsErr, err); err != nil {
		return nil, err
	}
	r := remover{Site: site, UninstallOptions: removal, hosts: hosts}
	for _, line := range manifest {
		mine := line.Clone != "" && line.Clone == site.CloneID
		if r.wants(Kind(line.Kind), line.Host) && (r.Project && mine || r.User && host.IsUser(line.Alias)) {
			r.going = append(r.going, line)
		} else {
			r.kept = append(r.kept, line)
		}
	}
	pieces, err := r.pieces(ctx)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Hosts: []string{}, Steps: []Step{}, undoes: true}
	var reversals []piece
	var left []string
	for _, file := range site.byFile(pieces) {
		p, remains := r.reverse(file, manifest)
		if c, err := site.examine(p); len(p.lines) > 0 || err == nil && c.needed() {
			reversals = append(reversals, p)
		}
		if remains {
			left = append(left, site.name(p))
		}
	}
	if len(left) > 0 {
		plan.notef("Mesh stays in %s, where it was before this install or has been edited; --force removes it", strings.Join(left, ", "))
	}
	for _, line := range r.going {
		if line.Host != "" && !slices.Contains(plan.Hosts, line.Host) {
			plan.Hosts = append(plan.Hosts, line.Host)
		}
	}
	return plan, plan.add(site, reversals)
}

func (r remover) wants(kind Kind, id string) bool {
	hook := kind == SessionHook || kind == GitHook
	if (r.Hooks || r.Guard) && kind != GuardHook && (!hook || !r.Hooks) {
		return false
	}
	if id == "" {
		return len(r.hosts) == len(host.IDs())
	}
	return slices.ContainsFunc(r.hosts, func(h host.Host) bool { return h.ID == id })
}

// pieces are those of the lines that go, and then those that may be there without a line.
func (r remover) pieces(ctx context.Context) (pieces []piece, err error) {
	known, rules := []piece{namespaceSetting(r.Namespace), anyAgentTable()}, r.readRules(config.Project{})
	for _, h := range host.All() {
		known = slices.Concat(known, r.pythonPieces(h), r.everyPiece(h, rules, r.Force))
	}
	for _, name := range rulesPaths() {
		known = append(known, rules.piece(name, ""))
	}
	if r.Repo != nil {
		if known, err = r.withGitHooks(ctx, known); err != nil {
			return nil, err
		}
	}
	for _, line := range r.going {
		for _, p := range listed(line, known) {
			p.lines = []registry.Install{line}
			pieces = append(pieces, p)
		}
	}
	for _, p := range known {
		if r.wants(p.kind, p.host) && (host.IsUser(p.alias) && r.User || !host.IsUser(p.alias) && r.Project && r.Root != "") {
			pieces = append(pieces, p)
		}
	}
	needed := map[[2]string]bool{} // by another host or project
	for _, line := range r.kept {
		needed[[2]string{line.Kind, disk.Resolve(r.locate(piece{base: line.Base, path: line.Path}))}] = true
	}
	for i, p := range pieces {
		if needed[[2]string{string(p.kind), disk.Resolve(r.locate(p))}] {
			pieces[i] = p.untouched()
		}
	}
	return pieces, nil
}

// withGitHooks also looks where hooks were before core.hooksPath moved them, or lefthook or pre-commit set them aside.
func (r remover) withGitHooks(ctx context.Context, pieces []piece) ([]piece, error) {
	current, err := r.gitHooks(ctx, r.workingBinary)
	for _, event := range gitEvents() {
		for _, ending := range []string{"", ".old", ".legacy"} {
			p := r.gitHook(filepath.Join(r.Repo.CommonDir, "hooks"), event, r.workingBinary)
			p.path += ending
			current = append(current, p)
		}
	}
	return append(pieces, current...), err
}

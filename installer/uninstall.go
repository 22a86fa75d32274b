package installer

import (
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
func (o UninstallOptions) EndsProject() bool {
	coversProject := o.Project || !o.User
	allKinds := !o.Hooks && !o.Guard
	allHosts := len(o.Hosts) == 0 || slices.Contains(o.Hosts, "all")
	return coversProject && allKinds && allHosts
}

func (o UninstallOptions) withDefaults() UninstallOptions {
	if len(o.Hosts) == 0 {
		o.Hosts = []string{"all"}
	}
	if !o.User && !o.Project {
		o.User = true
		o.Project = true
	}
	return o
}

// uninstaller plans one uninstall.
type uninstaller struct {
	Site
	UninstallOptions
	hosts       []host.Host
	going, kept []registry.Install // the manifest's lines
}

// PlanUninstall works out what `mesh uninstall` would do. It writes nothing.
func PlanUninstall(ctx context.Context, site Site, options UninstallOptions) (*Plan, error) {
	options = options.withDefaults()
	hosts, err := namedHosts(options.Hosts)
	if err != nil {
		return nil, err
	}
	manifest, err := site.manifest()
	if err != nil {
		return nil, err
	}
	u := uninstaller{Site: site, UninstallOptions: options, hosts: hosts}
	u.going, u.kept = u.divide(manifest)
	pieces, err := u.pieces(ctx)
	if err != nil {
		return nil, err
	}

	var reversals []piece
	var remaining []string
	for _, file := range site.byFile(pieces) {
		p, remains := u.reverse(file, manifest)
		c, err := site.examine(p)
		if len(p.lines) > 0 || err == nil && c.needed() {
			reversals = append(reversals, p)
		}
		if remains {
			remaining = append(remaining, site.name(p))
		}
	}

	plan := &Plan{Hosts: hostIDsIn(u.going), Steps: []Step{}, undoes: true}
	if len(remaining) > 0 {
		plan.notef("Mesh stays in %s, where it was before this install or has been edited; --force removes it", strings.Join(remaining, ", "))
	}
	return plan, plan.add(site, reversals)
}

// divide sorts the manifest's lines into those that this uninstall ends, and the rest.
func (u uninstaller) divide(manifest []registry.Install) (going, kept []registry.Install) {
	for _, line := range manifest {
		ofThisClone := line.Clone != "" && line.Clone == u.CloneID
		inScope := u.Project && ofThisClone || u.User && host.IsUser(line.Alias)
		if inScope && u.wants(Kind(line.Kind), line.Host) {
			going = append(going, line)
		} else {
			kept = append(kept, line)
		}
	}
	return going, kept
}

func hostIDsIn(lines []registry.Install) []string {
	ids := []string{}
	for _, line := range lines {
		if line.Host != "" && !slices.Contains(ids, line.Host) {
			ids = append(ids, line.Host)
		}
	}
	return ids
}

// wants reports whether the options ask to remove a kind of piece for a host. A piece of no host's goes only with all hosts.
func (u uninstaller) wants(kind Kind, hostID string) bool {
	if !u.wantsKind(kind) {
		return false
	}
	if hostID == "" {
		return len(u.hosts) == len(host.IDs())
	}
	return slices.ContainsFunc(u.hosts, func(h host.Host) bool { return h.ID == hostID })
}

func (u uninstaller) wantsKind(kind Kind) bool {
	switch {
	case u.Hooks:
		return kind == SessionHook || kind == GitHook || kind == GuardHook
	case u.Guard:
		return kind == GuardHook
	}
	return true
}

func (u uninstaller) wantsScopeOf(p piece) bool {
	if host.IsUser(p.alias) {
		return u.User
	}
	return u.Project && u.Root != ""
}

// pieces are those of the lines that go, and then those that may be there without a line.
func (u uninstaller) pieces(ctx context.Context) ([]piece, error) {
	known, err := u.knownPieces(ctx)
	if err != nil {
		return nil, err
	}
	var pieces []piece
	for _, line := range u.going {
		for _, p := range listed(line, known) {
			p.lines = []registry.Install{line}
			pieces = append(pieces, p)
		}
	}
	for _, p := range known {
		if u.wants(p.kind, p.host) && u.wantsScopeOf(p) {
			pieces = append(pieces, p)
		}
	}
	u.spareShared(pieces)
	return pieces, nil
}

// spareShared takes the undo from the pieces that another host or project still needs.
func (u uninstaller) spareShared(pieces []piece) {
	type use struct {
		kind Kind
		path string
	}
	useOf := func(p piece) use { return use{kind: p.kind, path: disk.Resolve(u.locate(p))} }
	needed := map[use]bool{}
	for _, line := range u.kept {
		needed[useOf(piece{kind: Kind(line.Kind), base: line.Base, path: line.Path})] = true
	}
	for i, p := range pieces {
		if needed[useOf(p)] {
			pieces[i] = p.untouched()
		}
	}
}

// knownPieces are all that any install may have written here.
func (u uninstaller) knownPieces(ctx context.Context) ([]piece, error) {
	pieces := []piece{namespaceSetting(u.Namespace), anyAgentTable(), teamSetting("any")}
	rules := u.readRules(config.Project{})
	for _, h := range host.All() {
		pieces = slices.Concat(pieces, u.pythonPieces(h), u.everyPiece(h, rules, u.Force))
	}
	for _, name := range rulesPaths() {
		pieces = append(pieces, rules.piece(name, ""))
	}
	gitHooks, err := u.gitHooks(ctx, u.workingBinary)
	if err != nil {
		return nil, err
	}
	return slices.Concat(pieces, gitHooks, u.formerGitHooks()), nil
}

// formerGitHooks are where hooks were before core.hooksPath moved them, or lefthook or pre-commit set them aside.
func (u uninstaller) formerGitHooks() (pieces []piece) {
	if u.Repo == nil {
		return nil
	}
	for _, event := range gitEvents() {
		for _, ending := range []string{"", ".old", ".legacy"} {
			p := u.gitHook(filepath.Join(u.Repo.CommonDir, "hooks"), event, u.workingBinary)
			p.path += ending
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// everyPiece is all that any choice of options would install for a host, in both scopes.
func (s Site) everyPiece(h host.Host, rules rulesFiles, force bool) []piece {
	pieces := s.allHostHooks(h, s.workingBinary)
	for _, file := range []string{h.Server.Project, h.Server.User} {
		if file != "" {
			pieces = append(pieces, s.server(h, file, true), s.visibleTools(h, file))
		}
	}
	if h.Allow.User != "" {
		pieces = append(pieces, s.permission(h))
	}
	for _, folder := range h.Skills {
		pieces = append(pieces, s.skill(h, folder, force))
	}
	for _, file := range h.Rules {
		pieces = append(pieces, rules.piece(file.Path, h.ID))
	}
	return pieces
}

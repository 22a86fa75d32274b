package installer

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"mesh/engine/config"
	"mesh/engine/registry"
	"mesh/installer/host"
	"mesh/installer/internal/disk"
)

// Setup is what is configured at a site, whoever did it.
type Setup struct {
	Hosts    []HostSetup    `json:"hosts"`
	GitHooks []GitHookSetup `json:"git_hooks,omitempty"`
}

// HostSetup is what one host would find, in either scope.
type HostSetup struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Detected  bool     `json:"detected"`
	Installed bool     `json:"installed"`         // the manifest has it
	Missing   []string `json:"missing,omitempty"` // of the parts that it can have
	Server    *Server  `json:"server,omitempty"`
	HooksAs   string   `json:"hooks_as,omitempty"` // the id under which its hooks call Mesh, if they are configured
	Guard     bool     `json:"guard,omitempty"`
	Problem   string   `json:"problem,omitempty"` // a config file that cannot be read or written
}

// GitHookSetup is the state of one git hook.
type GitHookSetup struct {
	Event     string `json:"event"`
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	Problem   string `json:"problem,omitempty"` // why not, with the fix
}

// Inspect reports what is configured. It creates nothing, and Root may be empty outside a project.
func Inspect(ctx context.Context, site Site) (Setup, error) {
	var setup Setup
	manifest, manifestErr := site.manifest()
	hooks, err := site.gitHooks(ctx, site.workingBinary)
	if err = cmp.Or(err, manifestErr); err != nil {
		return setup, err
	}
	rules := site.readRules(config.Project{})
	for _, h := range host.All() {
		found := site.surveyHost(h, rules)
		found.Installed = slices.ContainsFunc(manifest, func(line registry.Install) bool {
			return line.Host == h.ID && (line.Clone == "" || line.Clone == site.CloneID)
		})
		setup.Hosts = append(setup.Hosts, found)
	}
	for _, p := range hooks {
		hook := GitHookSetup{Event: path.Base(p.alias), Path: site.name(p)}
		switch c, err := site.examine(p); {
		case err != nil:
			hook.Problem = fmt.Sprintf("%v; %s", err, p.byHand)
		case c.needed() && p.goneBinary(c.file) != "":
			hook.Problem = fmt.Sprintf("it calls %s, which is gone; run `mesh reconcile`", p.goneBinary(c.file))
		case c.needed():
			hook.Problem = "it does not call Mesh; run `mesh init`"
		default:
			hook.Installed = true
		}
		setup.GitHooks = append(setup.GitHooks, hook)
	}
	return setup, nil
}

func (s Site) surveyHost(h host.Host, rules rulesFiles) HostSetup {
	setup := HostSetup{ID: h.ID, Name: h.Name, Detected: s.detected(h)}
	note := func(name string, err error) {
		if err != nil && !isRefusal(err) {
			setup.Problem = fmt.Sprintf("%s: %v; mend it and run `mesh init`", name, err)
		}
	}
	want := func(part string, possible, present bool) {
		if possible && !present {
			setup.Missing = append(setup.Missing, part)
		}
	}
	inReach := func(path string) bool { return path != "" && (host.IsUser(path) || s.Root != "") }
	whole := func(pieces []piece) bool {
		return len(pieces) > 0 && !slices.ContainsFunc(pieces, func(p piece) bool {
			c, err := s.examine(p)
			if note(s.name(p), err); isRefusal(err) && p.kind == SessionHook { // which `mesh init` alone would not mend
				setup.Problem = fmt.Sprintf("no hooks, since %s is left alone: %v; mend that and run `mesh init --agents %s`", s.name(p), err, h.ID)
			}
			if gone := p.goneBinary(c.file); err == nil && gone != "" {
				setup.Problem = fmt.Sprintf("its hooks call %s, which is gone; run `mesh init`, or outside a project `mesh install --hooks`", gone)
			}
			return err != nil || c.needed()
		})
	}

	for _, file := range []string{h.Server.User, h.Server.Project} { // the project's wins
		server, err := s.serverIn(h, file)
		note(file, err)
		setup.Server = cmp.Or(server, setup.Server)
	}
	if setup.Server != nil && !setup.Server.shared && isGone(setup.Server.Command[0]) {
		setup.Problem = fmt.Sprintf("its MCP entry starts %s, which is gone; run `mesh install --agents %s`", setup.Server.Command[0], h.ID)
	}
	want("MCP entry", inReach(h.Server.User) || inReach(h.Server.Project), setup.Server != nil)
	want("skill", slices.ContainsFunc(h.Skills, inReach), slices.ContainsFunc(h.Skills, func(folder string) bool {
		skill, _ := s.read(s.skill(h, folder, false)) // what cannot be read is not there
		return len(skill.Data) > 0
	}))
	want("rules block", slices.ContainsFunc(h.Rules, func(file host.RulesFile) bool { return inReach(file.Path) }), rules.covers(h))
	if whole(s.hostHooks(h, SessionHook, s.workingBinary)) {
		setup.HooksAs = h.Caller()
	}
	want("hooks", len(h.Hooks.On) > 0, setup.HooksAs != "")
	setup.Guard = whole(s.hostHooks(h, GuardHook, s.workingBinary))
	return setup
}

// WatchPaths lists the files whose change calls for Reconcile, with the targets of those that
// are links. Neither they nor their folders need exist.
func WatchPaths(ctx context.Context, site Site) ([]string, error) {
	r, err := newReconciler(site, config.Project{}, Check)
	if err != nil {
		return nil, err
	}
	pieces, err := r.hooks(ctx)
	for _, name := range rulesPaths() {
		if !host.IsUser(name) {
			pieces = append(pieces, piece{base: inTree, path: name})
		}
	}
	for _, line := range r.manifest {
		if line.Kind == string(Rules) {
			pieces = append(pieces, piece{base: line.Base, path: line.Path})
		}
	}
	var paths []string
	for _, p := range pieces {
		link := site.locate(p)
		paths = append(paths, link)
		// A repository does not get to choose which folders outside it are watched.
		target := disk.Resolve(link)
		if _, inside := within(disk.Resolve(site.Root), target); inside || p.base != inTree {
			paths = append(paths, target)
		}
	}
	if site.Repo != nil { // the branch, and core.hooksPath
		paths = append(paths, filepath.Join(site.Repo.GitDir, "HEAD"), filepath.Join(site.Repo.CommonDir, "config"))
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

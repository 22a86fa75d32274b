package installer

import (
	"context"
	"fmt"
	"path"
	"slices"

	"mesh/engine/config"
	"mesh/engine/registry"
	"mesh/installer/host"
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
	Plugin    bool     `json:"plugin,omitempty"`  // it has Mesh's plugin
	Missing   []string `json:"missing,omitempty"` // of the parts that it can have
	Server    *Server  `json:"server,omitempty"`
	HooksAs   string   `json:"hooks_as,omitempty"` // the id under which its hooks call Mesh, if they are configured
	Guard     bool     `json:"guard,omitempty"`
	Problem   string   `json:"problem,omitempty"` // a config file that cannot be read or written

	BriefEvent string `json:"-"` // the hook that gives the brief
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
	gitHooks, err := site.gitHooks(ctx, site.workingBinary)
	if err != nil {
		return Setup{}, err
	}
	manifest, err := site.manifest()
	if err != nil {
		return Setup{}, err
	}

	var setup Setup
	rules := site.readRules(config.Project{})
	for _, h := range host.All() {
		found := site.inspectHost(h, rules)
		found.Installed = slices.ContainsFunc(manifest, func(line registry.Install) bool { return line.Host == h.ID && site.owns(line) })
		found.Plugin = site.hasPlugin(h)
		if found.Plugin && !found.Installed { // the plugin is then all that the person wants
			found.Missing = nil
			found.HooksAs = h.Caller()
		}
		setup.Hosts = append(setup.Hosts, found)
	}
	for _, p := range gitHooks {
		problem := site.gitHookProblem(p)
		hook := GitHookSetup{Event: path.Base(p.alias), Path: site.name(p), Installed: problem == "", Problem: problem}
		setup.GitHooks = append(setup.GitHooks, hook)
	}
	return setup, nil
}

// gitHookProblem says why a git hook does not call Mesh, or is "".
func (s Site) gitHookProblem(p piece) string {
	c, err := s.examine(p)
	if err != nil {
		return fmt.Sprintf("%v; %s", err, p.byHand)
	}
	if !c.needed() {
		return ""
	}
	if gone := p.goneBinary(c.file); gone != "" {
		return fmt.Sprintf("it calls %s, which is gone; run `mesh reconcile`", gone)
	}
	return "it does not call Mesh; run `mesh init`"
}

// inspectHost keeps only the last problem that it meets.
func (s Site) inspectHost(h host.Host, rules rulesFiles) HostSetup {
	setup := HostSetup{ID: h.ID, Name: h.Name, Detected: s.detected(h), BriefEvent: string(h.BriefEvent())}
	s.inspectServer(&setup, h)
	if s.inspectHooks(&setup, h, SessionHook) {
		setup.HooksAs = h.Caller()
	}
	setup.Guard = s.inspectHooks(&setup, h, GuardHook)

	// A part is missing only if the host has a place for it here.
	if setup.Server == nil && (s.canHold(h.Server.User) || s.canHold(h.Server.Project)) {
		setup.Missing = append(setup.Missing, "MCP entry")
	}
	if !s.hasSkill(h) && slices.ContainsFunc(h.Skills, s.canHold) {
		setup.Missing = append(setup.Missing, "skill")
	}
	if !rules.covers(h) && slices.ContainsFunc(h.Rules, func(file host.RulesFile) bool { return s.canHold(file.Path) }) {
		setup.Missing = append(setup.Missing, "rules block")
	}
	if setup.HooksAs == "" && len(h.Hooks.On) > 0 {
		setup.Missing = append(setup.Missing, "hooks")
	}
	return setup
}

// canHold reports whether a host's path leads anywhere. Outside a project, only the user's do.
func (s Site) canHold(path string) bool { return path != "" && (host.IsUser(path) || s.Root != "") }

func (s Site) hasSkill(h host.Host) bool {
	return slices.ContainsFunc(h.Skills, func(folder string) bool {
		skill, _ := s.read(s.skill(h, folder, false)) // what cannot be read is not there
		return len(skill.Data) > 0
	})
}

func (s Site) inspectServer(setup *HostSetup, h host.Host) {
	for _, file := range []string{h.Server.User, h.Server.Project} { // the project's wins
		server, err := s.serverIn(h, file)
		if err != nil && !isRefusal(err) {
			setup.Problem = brokenFile(file, err)
		}
		if server != nil {
			setup.Server = server
		}
	}
	if server := setup.Server; server != nil && !server.shared && isGone(server.Command[0]) {
		setup.Problem = fmt.Sprintf("its MCP entry starts %s, which is gone; run `mesh install --agents %s`", server.Command[0], h.ID)
	}
}

// inspectHooks reports whether a host has hooks of a kind, and all are in place.
func (s Site) inspectHooks(setup *HostSetup, h host.Host, kind Kind) bool {
	pieces := s.hostHooks(h, kind, s.workingBinary)
	for _, p := range pieces {
		c, err := s.examine(p)
		if isRefusal(err) {
			if kind == SessionHook { // `mesh init` alone would not mend this
				const leftAlone = "no hooks, since %s is left alone: %v; mend that and run `mesh init --agents %s`"
				setup.Problem = fmt.Sprintf(leftAlone, s.name(p), err, h.ID)
			}
			return false
		}
		if err != nil {
			setup.Problem = brokenFile(s.name(p), err)
			return false
		}
		if gone := p.goneBinary(c.file); gone != "" {
			setup.Problem = fmt.Sprintf("its hooks call %s, which is gone; run `mesh init`, or outside a project `mesh install --hooks`", gone)
		}
		if c.needed() {
			return false
		}
	}
	return len(pieces) > 0
}

func brokenFile(name string, err error) string {
	return fmt.Sprintf("%s: %v; mend it and run `mesh init`", name, err)
}

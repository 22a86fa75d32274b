package health

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/words"
	"mesh/engine/project"
	"mesh/installer"
	"mesh/watcher"
)

// Component is one part of a set-up, such as the sidecar or a host, and how it is doing.
type Component struct {
	Name   string
	Detail string // commands in it stand between backticks
	State  State
}

// State grades a Component, in the word that a screen reader says.
type State string

const (
	Working State = "working"
	Idle    State = "idle" // off, or not yet seen at work, which is no fault
	Faulty  State = "faulty"
)

// Problem is a fault that belongs to no one component.
func Problem(detail string) Component { return Component{"Problem", detail, Faulty} }

// Components lists the sidecar, hooks, hosts and problems.
func (s Status) Components() []Component {
	var all []Component
	if s.Paused {
		all = append(all, Component{"Paused", "no hook does anything until `mesh resume`", Faulty})
	}
	if s.SetUp {
		all = append(all, Sidecar(s.Sidecar))
		all = append(all, s.gitHooks()...)
	}
	for _, h := range s.Hosts {
		host := s.host(h)
		switch {
		case h.Installed || h.Plugin:
			all = append(all, host)
		case h.Detected && s.SetUp:
			if host.State == Faulty {
				host.State = Idle // the person may not want this host here
			}
			all = append(all, host)
		}
	}
	for _, problem := range s.Problems {
		all = append(all, Problem(problem))
	}
	return all
}

// Project says where the project is, and whether it is set up.
func (s Status) Project() Component {
	switch {
	case s.Root == "":
		return Component{"Project", "none here; run `mesh init` in a repository", Idle}
	case !s.SetUp:
		return Component{"Project", s.Root + " (not set up; run `mesh init`)", Idle}
	}
	return Component{"Project", s.Root, Working}
}

// Search says whether memories are found by meaning.
func (s Status) Search() Component {
	if s.Backend == keywordBackend {
		return Component{"Search", "by keyword only; `mesh setup` adds meaning", Idle}
	}
	detail := "by meaning and keyword"
	if s.Unembedded > 0 {
		detail += fmt.Sprintf(" (%s by keyword only so far)", words.Count(s.Unembedded, "memory"))
	}
	return Component{"Search", detail, Working}
}

// Sidecar says whether a sidecar runs.
func Sidecar(state watcher.State) Component {
	if !state.Running {
		return Component{"Sidecar", "not running", Idle}
	}
	return Component{"Sidecar", fmt.Sprintf("running (process %d)", state.PID), Working}
}

// gitHooks has an entry for each hook that is missing, or else one for them all.
func (s Status) gitHooks() []Component {
	const name = "Git hooks"
	if len(s.GitHooks) == 0 {
		return nil
	}

	var missing []Component
	for _, hook := range s.GitHooks {
		if !hook.Installed {
			missing = append(missing, Component{name, hook.Path + ": " + hook.Problem, Faulty})
		}
	}
	if len(missing) > 0 {
		return missing
	}
	return []Component{s.configuredHook(name, "git", "post-commit")}
}

func (s Status) host(h installer.HostSetup) Component {
	missing := strings.Join(h.Missing, ", ")
	switch {
	case h.Problem != "":
		return Component{h.Name, h.Problem, Faulty}
	case missing != "" && s.Root == "":
		return Component{h.Name, fmt.Sprintf("no %s; run `mesh install --hooks --agents %s`", missing, h.ID), Faulty}
	case missing != "":
		return Component{h.Name, fmt.Sprintf("no %s; run `mesh init --agents %s`", missing, h.ID), Faulty}
	case h.HooksAs == "":
		return Component{h.Name, "configured; it has no hooks", Working}
	}

	host := s.configuredHook(h.Name, h.HooksAs, h.BriefEvent)
	if h.Plugin {
		host.Detail += ", with the plugin"
	}
	if h.Guard {
		host.Detail += ", with the command guard"
	}
	return host
}

// configuredHook is working only once the hook has been seen to run.
func (s Status) configuredHook(name, source, event string) Component {
	for _, run := range s.Seen {
		if run.Subject == project.HookSubject(source, event) && run.OKAt != 0 {
			return Component{name, "configured, seen firing " + humanize.Time(run.OKAt.Local()), Working}
		}
	}
	return Component{name, "configured, not yet seen firing", Idle}
}

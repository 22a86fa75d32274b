package cli

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/web/dashboard"
	"mesh/cmd/internal/words"
	"mesh/engine/project"
	"mesh/installer"
)

const notYetFiring = "configured, not yet seen firing"

// firing tells a hook that is configured from one that was seen to run.
func (s status) firing(source, event string) string {
	for _, h := range s.Seen {
		if h.Subject == project.HookSubject(source, event) && h.OKAt != 0 {
			return "configured, seen firing " + humanize.Time(h.OKAt.Local())
		}
	}
	return notYetFiring
}

func (s status) describeProject() string {
	switch {
	case s.Root == "":
		return "none here; run `mesh init` in a repository"
	case !s.SetUp:
		return s.Root + " (not set up; run `mesh init`)"
	}
	return s.Root
}

// describeGitHooks has a line for each hook that is missing, or else one for them all.
func (s status) describeGitHooks() (lines []string, whole bool) {
	for _, hook := range s.GitHooks {
		if !hook.Installed {
			lines = append(lines, hook.Path+": "+hook.Problem)
		}
	}
	if len(lines) > 0 || len(s.GitHooks) == 0 {
		return lines, false
	}
	return []string{s.firing("git", "post-commit")}, true
}

func (s status) describeHost(h installer.HostSetup) (description string, whole bool) {
	guard := ""
	if h.Guard {
		guard = ", with the command guard"
	}
	switch missing := strings.Join(h.Missing, ", "); {
	case h.Problem != "":
		return h.Problem, false
	case missing != "" && s.Root == "":
		return fmt.Sprintf("no %s; run `mesh install --hooks --agents %s`", missing, h.ID), false
	case missing != "":
		return fmt.Sprintf("no %s; run `mesh init --agents %s`", missing, h.ID), false
	case h.HooksAs == "":
		return "configured; it has no hooks", true
	}
	return s.firing(h.HooksAs, "session-start") + guard, true
}

func (s status) describeMemories() string {
	parts := []string{fmt.Sprint(s.Memories.Current)}
	if s.Memories.Private > 0 {
		parts = append(parts, fmt.Sprintf("%d private", s.Memories.Private))
	}
	if s.Memories.Quarantined > 0 {
		parts = append(parts, fmt.Sprintf("%d in quarantine for `mesh review`", s.Memories.Quarantined))
	}
	return strings.Join(parts, " + ")
}

func (s status) describeSearch() (description string, whole bool) {
	switch {
	case s.Backend == "keyword":
		return "by keyword only; `mesh setup` adds meaning", false
	case s.Unembedded > 0:
		return fmt.Sprintf("by meaning and keyword (%s by keyword only so far)", words.Count(s.Unembedded, "memory")), true
	}
	return "by meaning and keyword", true
}

// checks are the lines on the sidecar, hooks, hosts and problems.
func (s status) checks() (checks []dashboard.Check) {
	add := func(name, detail string, whole bool, state dashboard.CheckState) {
		if strings.HasPrefix(detail, notYetFiring) {
			state = dashboard.Resting
		} else if whole {
			state = dashboard.Working
		}
		checks = append(checks, dashboard.Check{Name: name, Detail: detail, State: state})
	}
	if s.Paused {
		add("Paused", "no hook does anything until `mesh resume`", false, dashboard.Faulty)
	}
	if s.SetUp {
		add("Sidecar", describeSidecar(s.Sidecar), s.Sidecar.Running, dashboard.Resting)
		lines, whole := s.describeGitHooks()
		for _, line := range lines {
			add("Git hooks", line, whole, dashboard.Faulty)
		}
	}
	for _, h := range s.Hosts {
		if description, whole := s.describeHost(h); h.Installed {
			add(h.Name, description, whole, dashboard.Faulty)
		} else if h.Detected && s.SetUp { // the person may not want it here
			add(h.Name, description, whole, dashboard.Resting)
		}
	}
	for _, problem := range s.Problems {
		add("Problem", problem, false, dashboard.Faulty)
	}
	return checks
}

func (a *app) printStatus(s status) {
	search, _ := s.describeSearch()
	rows := [][]string{
		{"Project", s.describeProject()},
		{"Namespace", s.Namespace},
		{"Memories", s.describeMemories()},
		{"Open tasks", fmt.Sprint(s.Tasks.Open)},
		{"Search", search},
	}
	if s.Mail > 0 {
		rows = append(rows, []string{"Mail", fmt.Sprintf("%d for you; run `mesh message poll`", s.Mail)})
	}
	if s.Code != nil {
		rows = append(rows, []string{"Code", describeCensus(*s.Code)})
	}
	for _, link := range s.Links {
		rows = append(rows, []string{"Linked", link.Root})
	}
	faulty := map[int]bool{}
	for _, c := range s.checks() {
		faulty[len(rows)] = c.State == dashboard.Faulty
		rows = append(rows, []string{c.Name, c.Detail})
	}
	a.table(a.stdout, rows, func(row, column int, cell string) style {
		if faulty[row] {
			return caution
		}
		return labelled(row, column, cell)
	})
}

// Package commands finds how a repository is built, tested and linted, in its CI files and manifests.
// It quotes those commands and never runs them. Where it is unsure, it gives none.
package commands

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Kind is what a command is for.
type Kind string

const (
	Test  Kind = "test"
	Build Kind = "build"
	Lint  Kind = "lint"
)

// Command is one line of shell, to be run at the top of the work tree. Its text has passed the guard.
type Command struct {
	Kind    Kind   `json:"kind"`
	Text    string `json:"command"`
	Source  string `json:"source"`             // the file that runs or declares it
	InRules bool   `json:"in_rules,omitempty"` // the agents' rules files already say how to do this
}

// String gives the command as a line of Markdown.
func (c Command) String() string {
	label := strings.ToUpper(string(c.Kind[:1])) + string(c.Kind[1:])
	return fmt.Sprintf("%s: `%s` (%s)", label, c.Text, c.Source)
}

// rank orders the evidence for a command, strongest first.
type rank int

const (
	runByCI     rank = iota // CI runs it on each change
	declared                // a manifest names a task for it
	runAside                // a job for something else runs it, such as a release
	implied                 // it is the standard command of the manifest's tool
	inSubfolder             // CI runs it below the top
	partial                 // it seems to cover only a part of the project
)

// candidate is a command that may be chosen.
type candidate struct {
	Command
	rank      rank
	ecosystem ecosystem
	folder    string
}

// maxPerKind leaves room for a project in several languages.
const maxPerKind = 3

// find reads the commands of a work tree.
func find(root string) answer {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return answer{}
	}
	defer dir.Close()
	t := newTree(dir)

	candidates := slices.Concat(fromCI(t), fromManifests(t))
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !isQuotable(c.Command) })
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	if len(candidates) == 0 {
		return answer{Stamps: t.stamps}
	}

	rules := readRules(t)
	var commands []Command
	for _, kind := range []Kind{Test, Build, Lint} {
		for _, c := range choose(candidates, kind) {
			c.InRules = rules.cover(c)
			commands = append(commands, c.Command)
		}
	}
	return answer{Stamps: t.stamps, Commands: commands}
}

// choose takes the best candidate of a kind, and the best for each other language or folder.
func choose(candidates []candidate, kind Kind) []candidate {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.Kind != kind })
	first := slices.IndexFunc(candidates, func(c candidate) bool { return passesGuard(c.Command) })
	if first < 0 {
		return nil
	}
	candidates = candidates[first:]
	best := candidates[0]
	if best.rank == partial {
		// Of several parts, none can stand for the whole.
		if slices.ContainsFunc(candidates, func(c candidate) bool { return c.Text != best.Text }) {
			return nil
		}
		return candidates[:1]
	}

	chosen := []candidate{best}
	for _, c := range candidates[1:] {
		if len(chosen) == maxPerKind || c.rank == partial {
			break
		}
		if !slices.ContainsFunc(chosen, c.overlaps) && passesGuard(c.Command) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// overlaps reports whether two commands of one kind are likely to do the same work.
func (c candidate) overlaps(other candidate) bool {
	sameTools := c.ecosystem == other.ecosystem || c.ecosystem == anyLanguage || other.ecosystem == anyLanguage
	return sameTools && (c.folder == other.folder || c.folder == "." || other.folder == ".")
}

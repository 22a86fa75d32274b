package commits

import (
	"context"
	"maps"
	"slices"

	"mesh/engine/task"
)

// Bounds on the search for squashes in one line of history.
const (
	maxHeads      = 200 // commits that are taken for the end of a squashed branch, newest first
	maxCandidates = 32  // commits that one branch is compared with
)

// sideBranch is the commits from a head back to where its line parted from another.
type sideBranch struct {
	commits []string
	forks   []string        // more than one if the other line was merged into it
	files   map[string]bool // that the known commits change
}

// matchSquashes looks for a commit that makes the whole change of a side branch.
func (t *tracer) matchSquashes(ctx context.Context, tip string, members []int, sources []task.RewriteSource, apart map[string][]string) {
	copied, byFile := map[string]bool{}, map[string][]int{}
	for _, i := range members {
		for _, sha := range t.arrivals[i].Replaces {
			copied[sha] = true
		}
		for _, file := range t.arrivals[i].Files {
			byFile[file.Path] = append(byFile[file.Path], i)
		}
	}
	type guess struct {
		branch  []string
		arrival int
	}
	var guesses []guess
	changes := map[string]bool{}
	// Inside a branch that was copied commit by commit, as by a rebase, there is no end of a squash to look for.
	inside := setOf(slices.Concat(slices.Collect(maps.Values(apart))...))
	heads := slices.DeleteFunc(slices.Clone(sources), func(s task.RewriteSource) bool { return copied[s.SHA] && inside[s.SHA] || apart[s.SHA] == nil })
	for _, head := range heads[:min(len(heads), maxHeads)] {
		branch := t.branchOf(head.SHA, apart)
		candidates := t.candidates(branch, byFile)
		if len(candidates) == 0 || len(branch.forks) == 0 {
			continue
		}
		base := branch.forks[0]
		if len(branch.forks) > 1 {
			base, _ = t.repo.MergeBase(ctx, tip, head.SHA)
		}
		changes[head.SHA+" "+base] = true
		for _, i := range candidates {
			guesses, changes[t.arrivals[i].SHA] = append(guesses, guess{branch.commits, i}), true
		}
	}
	ids, _ := t.repo.PatchIDs(ctx, slices.Collect(maps.Keys(changes)))
	for _, g := range guesses {
		if a := &t.arrivals[g.arrival]; ids[a.SHA] != "" && ids[a.SHA] == ids[g.branch[0]] {
			a.Replaces = append(a.Replaces, g.branch...)
		}
	}
}

// candidates picks the arrivals whose files make them worth comparing with a branch, the earliest first.
func (t *tracer) candidates(branch sideBranch, byFile map[string][]int) []int {
	shared := map[int]int{}
	for path := range branch.files {
		for _, i := range byFile[path] {
			shared[i]++
		}
	}
	// A squash changes most of its branch's files, and few others. It need not be all:
	// a file may be added and removed again, or changed by a commit that is not known.
	maps.DeleteFunc(shared, func(i, count int) bool {
		a := &t.arrivals[i]
		isCopy := len(branch.commits) == 1 && a.Worktree == "" // those were looked for already
		return 2*count < max(len(branch.files), min(len(a.Files), 200)) || isCopy || !t.after(i, branch.commits[0])
	})
	return slices.Sorted(maps.Keys(shared))[:min(len(shared), maxCandidates)]
}

func (t *tracer) branchOf(head string, apart map[string][]string) sideBranch {
	b, seen := sideBranch{commits: []string{head}, files: map[string]bool{}}, map[string]bool{}
	for next := 0; next < len(b.commits); next++ {
		for _, path := range t.traces[b.commits[next]].Files {
			b.files[path] = true
		}
		for _, parent := range apart[b.commits[next]] {
			switch _, onBranch := apart[parent]; {
			case seen[parent]:
			case onBranch:
				b.commits = append(b.commits, parent)
			default:
				b.forks = append(b.forks, parent)
			}
			seen[parent] = true
		}
	}
	return b
}

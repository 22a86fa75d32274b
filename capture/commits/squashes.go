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
	maxKnownFiles = 200 // as many as the ledger keeps of a commit
)

// sideBranch is the commits from a head back to where its line parted from another.
type sideBranch struct {
	commits []string
	forks   []string        // more than one if the other line was merged into it
	files   map[string]bool // that the known commits change
}

// matchSquashes looks for a commit that makes the whole change of a side branch.
// outside has the parents of each commit that the line at tip does not contain.
func (t *tracer) matchSquashes(ctx context.Context, tip string, members []int, sources []task.RewriteSource, outside map[string][]string) {
	byFile := map[string][]int{}
	for _, i := range members {
		for _, file := range t.incoming[i].Files {
			byFile[file.Path] = append(byFile[file.Path], i)
		}
	}

	type guess struct {
		branch []string // its head first
		squash *task.IncomingCommit
	}
	var guesses []guess
	compared := map[string]bool{} // a commit, or a head and its base
	for _, head := range t.possibleHeads(members, sources, outside) {
		branch := t.branchOf(head, outside)
		candidates := t.candidates(branch, byFile)
		if len(candidates) == 0 || len(branch.forks) == 0 {
			continue
		}
		base := branch.forks[0]
		if len(branch.forks) > 1 {
			base, _ = t.repo.MergeBase(ctx, tip, head)
		}
		compared[head+" "+base] = true
		for _, i := range candidates {
			guesses = append(guesses, guess{branch: branch.commits, squash: &t.incoming[i]})
			compared[t.incoming[i].SHA] = true
		}
	}

	patchIDs, _ := t.repo.PatchIDs(ctx, slices.Collect(maps.Keys(compared))) // a commit without one matches nothing
	for _, g := range guesses {
		if id := patchIDs[g.squash.SHA]; id != "" && id == patchIDs[g.branch[0]] {
			g.squash.Replaces = append(g.squash.Replaces, g.branch...)
		}
	}
}

// possibleHeads lists the sources that may be the end of a squashed branch.
// There is none to look for inside a branch that was copied commit by commit, as by a rebase.
func (t *tracer) possibleHeads(members []int, sources []task.RewriteSource, outside map[string][]string) (heads []string) {
	copied := map[string]bool{}
	for _, i := range members {
		for _, sha := range t.incoming[i].Replaces {
			copied[sha] = true
		}
	}
	hasChild := setOf(slices.Concat(slices.Collect(maps.Values(outside))...))
	for _, source := range sources {
		isInsideCopy := copied[source.SHA] && hasChild[source.SHA]
		if outside[source.SHA] != nil && !isInsideCopy && len(heads) < maxHeads {
			heads = append(heads, source.SHA)
		}
	}
	return heads
}

// candidates picks the incoming commits whose files make them worth comparing with a branch, the earliest first.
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
		commit := &t.incoming[i]
		isCopy := len(branch.commits) == 1 && commit.Worktree == "" // those were looked for already
		sharesFew := 2*count < max(len(branch.files), min(len(commit.Files), maxKnownFiles))
		return sharesFew || isCopy || !t.after(i, branch.commits[0])
	})
	return slices.Sorted(maps.Keys(shared))[:min(len(shared), maxCandidates)]
}

func (t *tracer) branchOf(head string, outside map[string][]string) sideBranch {
	b := sideBranch{commits: []string{head}, files: map[string]bool{}}
	seen := map[string]bool{}
	for next := 0; next < len(b.commits); next++ {
		for _, path := range t.sources[b.commits[next]].Files {
			b.files[path] = true
		}
		for _, parent := range outside[b.commits[next]] {
			_, onBranch := outside[parent]
			switch {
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

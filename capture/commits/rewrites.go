package commits

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mesh/engine/git"
	"mesh/engine/task"
)

// A tracer finds out which commits new ones are rewrites of, where no hook or reflog says so:
// a rebase with hooks off, a cherry-pick, a squash-merge made on a server.
type tracer struct {
	repo     *git.Repo
	incoming []task.IncomingCommit
	index    map[string]int // into incoming, by hash
	age      map[string]age
	sources  map[string]task.RewriteSource // the commits that may have been rewritten, by hash
}

// maxLines bounds how many lines of history one catch-up traces.
const maxLines = 32

// traceRewrites adds to the incoming commits' Replaces. It is best effort: an old commit whose
// content was pruned, or is not in a partial clone, may just be shown as gone.
func traceRewrites(ctx context.Context, repo *git.Repo, incoming []task.IncomingCommit, recorded []task.RewriteSource, ages map[string]age) {
	t := tracer{repo: repo, incoming: incoming, index: map[string]int{}, age: ages, sources: map[string]task.RewriteSource{}}
	for _, source := range recorded {
		t.sources[source.SHA] = source
	}
	for i, c := range incoming {
		t.index[c.SHA] = i
		if isLocal(c) {
			t.sources[c.SHA] = task.RewriteSource{SHA: c.SHA, Subject: c.Subject(), Authorship: c.Authorship(), Files: c.Paths()}
		}
	}
	if len(t.sources) == 0 {
		return
	}

	done := map[int]bool{}
	traced := 0
	for tip := len(incoming) - 1; tip >= 0 && traced < maxLines; tip-- {
		if members := t.line(tip, done); len(members) > 0 {
			t.traceLine(ctx, incoming[tip].SHA, members)
			traced++
		}
	}
}

// isLocal reports whether a commit was written or replayed in this clone.
func isLocal(commit task.IncomingCommit) bool { return commit.Worktree != "" || commit.Replayed }

// line lists the incoming commits that the one at tip reaches, no earlier line has, and may be copies.
// It ends at a merge made here, which may have brought a copy and its source together.
func (t *tracer) line(tip int, done map[int]bool) (members []int) {
	for queue := []int{tip}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		if done[i] {
			continue
		}
		done[i] = true
		commit := t.incoming[i]
		isMerge := len(commit.Parents) > 1
		if isMerge && isLocal(commit) {
			continue
		}

		if !isMerge && (len(commit.Replaces) == 0 || commit.Replayed) {
			members = append(members, i)
		}
		for _, parent := range commit.Parents {
			if j, arrived := t.index[parent]; arrived {
				queue = append(queue, j)
			}
		}
	}
	return members
}

// traceLine compares one line's new commits with the known ones that it does not contain.
func (t *tracer) traceLine(ctx context.Context, tip string, members []int) {
	outside, parents, err := t.repo.Parents(ctx, git.Range{Include: slices.Collect(maps.Keys(t.sources)), Exclude: []string{tip}})
	if err != nil {
		return
	}

	var sources []task.RewriteSource
	for _, sha := range append(outside, t.prunedOriginals(ctx, members, parents)...) {
		if source, known := t.sources[sha]; known {
			sources = append(sources, source)
		}
	}
	t.matchCopies(ctx, members, sources)
	t.matchSquashes(ctx, tip, members, sources, parents)
}

// prunedOriginals lists the known commits that git no longer has, and that a member has the authorship of.
func (t *tracer) prunedOriginals(ctx context.Context, members []int, outside map[string][]string) []string {
	authorships := map[string]bool{}
	for _, i := range members {
		authorships[t.incoming[i].Authorship()] = true
	}
	var alike []string
	for sha, source := range t.sources {
		if _, arrived := t.index[sha]; authorships[source.Authorship] && !arrived && outside[sha] == nil {
			alike = append(alike, sha)
		}
	}
	pruned, _ := missing(ctx, t.repo, alike)
	return pruned
}

// after reports whether an incoming commit came after a source, as a copy must.
func (t *tracer) after(i int, source string) bool {
	j, together := t.index[source]
	if !together {
		return true
	}
	a, b := &t.incoming[i], &t.incoming[j]
	ageA, ageB := t.age[a.SHA], t.age[b.SHA]
	if ageA.worktree != "" && ageA.worktree == ageB.worktree {
		return ageA.moves < ageB.moves
	}
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(stage(a), stage(b))) > 0
}

// stage orders commits of one second by the way that work usually goes: written, then replayed, then fetched back.
func stage(commit *task.IncomingCommit) int {
	switch {
	case commit.Presumed:
		return 0
	case commit.Worktree != "":
		return 1
	case commit.Replayed:
		return 2
	}
	return 3
}

package commits

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/task"
)

// A tracer finds out which commits new ones are rewrites of, where no hook or reflog says so:
// a rebase with hooks off, a cherry-pick, a squash-merge made on a server.
type tracer struct {
	repo     *git.Repo
	arrivals []task.IncomingCommit
	place    map[string]int // of each arrival
	age      map[string]age
	traces   map[string]task.RewriteSource
}

// maxLines bounds the work for one catch-up.
const maxLines = 32

// traceRewrites adds to the arrivals' Replaces. It is best effort: an old commit whose
// content was pruned, or is not in a partial clone, may just be shown as gone.
func traceRewrites(ctx context.Context, repo *git.Repo, arrivals []task.IncomingCommit, traces []task.RewriteSource, ages map[string]age) {
	t := tracer{repo: repo, arrivals: arrivals, place: map[string]int{}, age: ages, traces: map[string]task.RewriteSource{}}
	for _, trace := range traces {
		t.traces[trace.SHA] = trace
	}
	for i, a := range arrivals {
		if t.place[a.SHA] = i; a.Worktree != "" || a.Replayed {
			t.traces[a.SHA] = task.RewriteSource{SHA: a.SHA, Subject: a.Subject(), Authorship: a.Authorship(), Files: a.Paths()}
		}
	}
	done := map[int]bool{}
	for i, traced := len(arrivals)-1, 0; i >= 0 && traced < maxLines && len(t.traces) > 0; i-- {
		if members := t.line(i, done); len(members) > 0 {
			t.traceLine(ctx, arrivals[i].SHA, members)
			traced++
		}
	}
}

// line lists the arrivals that the one at tip reaches, no earlier line has, and may be copies.
// It ends at a merge made here, which may have brought a copy and its source together.
func (t *tracer) line(tip int, done map[int]bool) (members []int) {
	for queue := []int{tip}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		if done[i] {
			continue
		}
		done[i] = true
		a := t.arrivals[i]
		if isMerge := len(a.Parents) > 1; isMerge && (a.Replayed || a.Worktree != "") {
			continue
		} else if !isMerge && (len(a.Replaces) == 0 || a.Replayed) {
			members = append(members, i)
		}
		for _, parent := range a.Parents {
			if j, arrived := t.place[parent]; arrived {
				queue = append(queue, j)
			}
		}
	}
	return members
}

// traceLine compares one line's new commits with the known ones that it does not contain.
func (t *tracer) traceLine(ctx context.Context, tip string, members []int) {
	apart, parents, err := t.repo.Parents(ctx, git.Range{Include: slices.Collect(maps.Keys(t.traces)), Exclude: []string{tip}})
	if err != nil {
		return
	}
	var sources []task.RewriteSource
	for _, sha := range append(apart, t.prunedOriginals(ctx, members, parents)...) {
		if trace, known := t.traces[sha]; known {
			sources = append(sources, trace)
		}
	}
	t.matchCopies(ctx, members, sources)
	t.matchSquashes(ctx, tip, members, sources, parents)
}

// prunedOriginals lists the known commits that git no longer has, and that a member has the authorship of.
func (t *tracer) prunedOriginals(ctx context.Context, members []int, apart map[string][]string) []string {
	authorships := map[string]bool{}
	for _, i := range members {
		authorships[t.arrivals[i].Authorship()] = true
	}
	var alike []string
	for sha, trace := range t.traces {
		if _, arrived := t.place[sha]; authorships[trace.Authorship] && !arrived && apart[sha] == nil {
			alike = append(alike, sha)
		}
	}
	pruned, _ := missing(ctx, t.repo, alike)
	return pruned
}

// after reports whether an arrival came after a source, as a copy must.
func (t *tracer) after(i int, source string) bool {
	j, together := t.place[source]
	if !together {
		return true
	}
	a, b := &t.arrivals[i], &t.arrivals[j]
	if ageA, ageB := t.age[a.SHA], t.age[b.SHA]; ageA.worktree != "" && ageA.worktree == ageB.worktree {
		return ageA.moves < ageB.moves
	}
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(stage(a), stage(b))) > 0
}

// stage orders commits of one second by the way that work usually goes.
func stage(a *task.IncomingCommit) int {
	return slices.Index([]bool{a.Presumed, a.Worktree != "", a.Replayed, true}, true)
}

// matchCopies pairs commits that have the same author, date and subject, or make the same change.
func (t *tracer) matchCopies(ctx context.Context, members []int, sources []task.RewriteSource) {
	copies := map[string]int{}
	for _, i := range members {
		copies[t.arrivals[i].Authorship()]++
	}
	byAuthorship, byFiles, fixups := map[string][]string{}, map[string][]string{}, map[string][]string{}
	for _, s := range sources {
		byAuthorship[s.Authorship] = append(byAuthorship[s.Authorship], s.SHA)
		byFiles[filesKey(s.Files)] = append(byFiles[filesKey(s.Files)], s.SHA)
		if target, isFixup := fixupTarget(s.Subject); isFixup && copies[s.Authorship] == 0 {
			fixups[target] = append(fixups[target], s.SHA)
		}
	}
	var doubtful []int
	asked := map[string][]string{}
	for _, i := range members {
		a := &t.arrivals[i]
		if a.Worktree != "" && !a.Presumed {
			continue // written afresh: only a squash can have gone into it
		}
		if a.Replayed {
			a.Replaces = append(a.Replaces, fixups[a.Subject()]...)
		}
		later := func(source string) bool { return !t.after(i, source) }
		if same := slices.DeleteFunc(slices.Clone(byAuthorship[a.Authorship()]), later); len(same) == 1 && copies[a.Authorship()] == 1 {
			a.Replaces = append(a.Replaces, same...)
		} else if key := filesKey(a.Paths()); a.FileCount > 0 && len(byFiles[key]) > 0 {
			doubtful, asked[key] = append(doubtful, i), append(asked[key], a.SHA)
		}
	}
	var changes []string
	for key, hashes := range asked {
		changes = append(append(changes, hashes...), byFiles[key]...)
	}
	ids, _ := t.repo.PatchIDs(ctx, changes)
	byPatch := map[string][]string{}
	for _, s := range sources {
		if id := ids[s.SHA]; id != "" {
			byPatch[id] = append(byPatch[id], s.SHA)
		}
	}
	for _, i := range doubtful {
		for _, sha := range byPatch[ids[t.arrivals[i].SHA]] {
			if t.after(i, sha) {
				t.arrivals[i].Replaces = append(t.arrivals[i].Replaces, sha)
			}
		}
	}
}

// filesKey goes by the first files alone, since the ledger keeps only those of a huge commit.
func filesKey(paths []string) string { return strings.Join(paths[:min(len(paths), 20)], "\n") }

func fixupTarget(subject string) (string, bool) {
	verb, target, _ := strings.Cut(subject, "! ")
	return target, verb == "fixup" || verb == "squash" || verb == "amend"
}

package commits

import (
	"context"
	"slices"
	"strings"

	"mesh/engine/task"
)

// sourceIndex has the hashes of possible originals, by what a copy would share with them.
type sourceIndex struct {
	byAuthorship map[string][]string
	byFiles      map[string][]string
	fixups       map[string][]string // by the subject that they fix, unless they were copied themselves
}

// indexSources takes how many new commits have each authorship.
func indexSources(sources []task.RewriteSource, copies map[string]int) sourceIndex {
	index := sourceIndex{byAuthorship: map[string][]string{}, byFiles: map[string][]string{}, fixups: map[string][]string{}}
	for _, source := range sources {
		index.byAuthorship[source.Authorship] = append(index.byAuthorship[source.Authorship], source.SHA)
		key := filesKey(source.Files)
		index.byFiles[key] = append(index.byFiles[key], source.SHA)
		if target, isFixup := fixupTarget(source.Subject); isFixup && copies[source.Authorship] == 0 {
			index.fixups[target] = append(index.fixups[target], source.SHA)
		}
	}
	return index
}

// matchCopies pairs commits that have the same author, date and subject, or make the same change.
func (t *tracer) matchCopies(ctx context.Context, members []int, sources []task.RewriteSource) {
	copies := map[string]int{}
	for _, i := range members {
		copies[t.incoming[i].Authorship()]++
	}
	index := indexSources(sources, copies)

	var unmatched []int
	for _, i := range members {
		commit := &t.incoming[i]
		if commit.Worktree != "" && !commit.Presumed {
			continue // written afresh: only a squash can have gone into it
		}
		if commit.Replayed {
			commit.Replaces = append(commit.Replaces, index.fixups[commit.Subject()]...)
		}
		originals := t.earlierThan(i, index.byAuthorship[commit.Authorship()])
		if len(originals) == 1 && copies[commit.Authorship()] == 1 {
			commit.Replaces = append(commit.Replaces, originals...)
		} else if commit.FileCount > 0 && len(index.byFiles[filesKey(commit.Paths())]) > 0 {
			unmatched = append(unmatched, i)
		}
	}
	t.matchPatches(ctx, unmatched, sources, index)
}

// matchPatches pairs commits by their patch ids. These cost git a diff each, so only commits with the same files are compared.
func (t *tracer) matchPatches(ctx context.Context, members []int, sources []task.RewriteSource, index sourceIndex) {
	var compared []string
	listed := map[string]bool{}
	for _, i := range members {
		compared = append(compared, t.incoming[i].SHA)
		if key := filesKey(t.incoming[i].Paths()); !listed[key] {
			listed[key] = true
			compared = append(compared, index.byFiles[key]...)
		}
	}
	patchIDs, _ := t.repo.PatchIDs(ctx, compared) // a commit without one matches nothing

	byPatch := map[string][]string{}
	for _, source := range sources {
		if id := patchIDs[source.SHA]; id != "" {
			byPatch[id] = append(byPatch[id], source.SHA)
		}
	}
	for _, i := range members {
		commit := &t.incoming[i]
		commit.Replaces = append(commit.Replaces, t.earlierThan(i, byPatch[patchIDs[commit.SHA]])...)
	}
}

// earlierThan picks the sources that came before an incoming commit.
func (t *tracer) earlierThan(i int, sources []string) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return !t.after(i, source) })
}

// filesKey goes by the first files alone, since the ledger keeps only those of a huge commit.
func filesKey(paths []string) string {
	const maxCompared = 20
	return strings.Join(paths[:min(len(paths), maxCompared)], "\n")
}

func fixupTarget(subject string) (string, bool) {
	verb, target, _ := strings.Cut(subject, "! ")
	return target, verb == "fixup" || verb == "squash" || verb == "amend"
}

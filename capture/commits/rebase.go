package commits

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strings"

	"mesh/engine/git"
	"mesh/engine/task"
)

const maxRewrites = 10_000

// ReadRewrites reads what git tells its post-rewrite hook. A rebase that drops a commit as
// empty claims that it became whatever HEAD was just then, so each claim is checked.
func ReadRewrites(ctx context.Context, repo *git.Repo, input io.Reader, amend bool) ([]task.Rewrite, error) {
	var claims []task.Rewrite
	var hashes []string
	for lines := bufio.NewScanner(input); len(claims) < maxRewrites && lines.Scan(); {
		if pair := strings.Fields(lines.Text()); len(pair) >= 2 && git.IsHash(pair[0]) && git.IsHash(pair[1]) {
			claims, hashes = append(claims, task.Rewrite{Old: pair[0], New: pair[1]}), append(hashes, pair[:2]...)
		}
	}
	if amend {
		return claims, nil
	}
	log, err := repo.Log(ctx, git.Range{Include: hashes, Exactly: true})
	commits := map[string]git.Commit{}
	for _, commit := range log {
		commits[commit.SHA] = commit
	}
	replayed := map[string]bool{} // the new commits that the rebase really made
	return slices.DeleteFunc(claims, func(claim task.Rewrite) bool {
		before, after := commits[claim.Old], commits[claim.New]
		related := before.Subject() == after.Subject() || shareAFile(before, after)
		sameAuthor := before.AuthorEmail == after.AuthorEmail && before.AuthorTime == after.AuthorTime
		replayed[claim.New] = replayed[claim.New] || related && sameAuthor
		return !related || !replayed[claim.New]
	}), err
}

func shareAFile(a, b git.Commit) bool {
	paths := setOf(a.Paths())
	return slices.ContainsFunc(b.Files, func(file git.FileChange) bool { return paths[file.Path] })
}

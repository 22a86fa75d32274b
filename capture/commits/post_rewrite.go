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
	claims := parseRewrites(input)
	if amend {
		return claims, nil
	}

	var hashes []string
	for _, claim := range claims {
		hashes = append(hashes, claim.Old, claim.New)
	}
	log, err := repo.Log(ctx, git.Range{Include: hashes, Exactly: true})
	if err != nil {
		return nil, err
	}
	commits := map[string]git.Commit{}
	for _, commit := range log {
		commits[commit.SHA] = commit
	}

	var rewrites []task.Rewrite
	replayed := map[string]bool{} // the new commits that the rebase really made
	for _, claim := range claims {
		before, after := commits[claim.Old], commits[claim.New]
		if before.Subject() != after.Subject() && !shareAFile(before, after) {
			continue
		}
		if before.AuthorEmail == after.AuthorEmail && before.AuthorTime == after.AuthorTime {
			replayed[claim.New] = true
		}
		if replayed[claim.New] {
			rewrites = append(rewrites, claim)
		}
	}
	return rewrites, nil
}

// parseRewrites reads lines of an old hash and a new one.
func parseRewrites(input io.Reader) (rewrites []task.Rewrite) {
	lines := bufio.NewScanner(input)
	for len(rewrites) < maxRewrites && lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) >= 2 && git.IsHash(fields[0]) && git.IsHash(fields[1]) {
			rewrites = append(rewrites, task.Rewrite{Old: fields[0], New: fields[1]})
		}
	}
	return rewrites
}

func shareAFile(a, b git.Commit) bool {
	paths := setOf(a.Paths())
	return slices.ContainsFunc(b.Files, func(file git.FileChange) bool { return paths[file.Path] })
}

package git

import "context"

// AtGitDir is a repository known only by its common git directory, for questions that need no work tree.
func AtGitDir(dir string) *Repo {
	return &Repo{Root: dir, GitDir: dir, CommonDir: dir, location: []string{"--git-dir", dir}}
}

// AheadOfOrigin is the newest commit of HEAD that no branch of origin has, or "".
// It is "" too if nothing was ever fetched from there.
func (r *Repo) AheadOfOrigin(ctx context.Context) (string, error) {
	fetched, err := r.output(ctx, "for-each-ref", "--count=1", "refs/remotes/origin")
	if err != nil || fetched == "" {
		return "", err
	}
	return r.output(ctx, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--not", "--remotes=origin")
}

// HasCommit reports whether the repository holds a commit.
func (r *Repo) HasCommit(ctx context.Context, sha string) bool {
	_, err := r.output(ctx, "cat-file", "-e", sha)
	return err == nil
}

package git

import (
	"cmp"
	"context"
	"strings"
)

// UserEmail is the address under which git would commit here, or "".
func (r *Repo) UserEmail(ctx context.Context) string {
	identity, _ := r.output(ctx, "var", "GIT_COMMITTER_IDENT") // it fails if there is none
	_, email, _ := strings.Cut(identity, "<")
	email, _, _ = strings.Cut(email, ">")
	return email
}

// UserName is git's user.name in repo, which may be nil, or "" when it has none.
func UserName(ctx context.Context, repo *Repo) string {
	name, _ := cmp.Or(repo, new(Repo)).Config(ctx, "user.name")
	return name
}

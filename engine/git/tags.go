package git

import (
	"context"
	"strconv"
	"strings"
)

// Tags names the newest n.
func (r *Repo) Tags(ctx context.Context, n int) ([]string, error) {
	out, err := r.output(ctx, "for-each-ref", "--sort=-creatordate", "--count="+strconv.Itoa(n), "--format=%(refname:lstrip=2)", "refs/tags")
	return strings.Fields(out), err
}

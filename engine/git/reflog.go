package git

import (
	"context"
	"strconv"
	"strings"
)

// ReflogEntry is one move of a ref.
type ReflogEntry struct {
	SHA    string // where the ref went
	Ref    string
	Time   string
	Action string // such as "commit (amend): subject" or "checkout: moving from a to b"
}

// Reflog returns the last n moves of "HEAD" in this work tree, or of all "--branches", newest first.
func (r *Repo) Reflog(ctx context.Context, refs string, n int) ([]ReflogEntry, error) {
	out, err := r.output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "--date=unix", "--format=%H %gd %gs",
		"--max-count="+strconv.Itoa(n), refs, "--")
	if err != nil {
		return nil, err
	}

	var moves []ReflogEntry
	for line := range strings.Lines(out) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if len(fields) < 3 {
			continue
		}
		ref, at, _ := strings.Cut(fields[1], "@{")
		moves = append(moves, ReflogEntry{SHA: fields[0], Ref: ref, Time: at, Action: fields[2]})
	}
	return moves, nil
}

// Unix is when the ref moved, in seconds.
func (e ReflogEntry) Unix() int64 {
	seconds, _ := strconv.ParseInt(strings.TrimSuffix(e.Time, "}"), 10, 64) // a mangled date is from 1970
	return seconds
}

package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Origin is the commit that wrote a line.
type Origin struct {
	SHA      string // empty if the line is not committed yet
	Boundary bool   // the history ends there, so in a shallow clone the line may be older
}

// Blame finds the origins of some lines of a file on disk, counted from 1. It looks past changes of
// spacing, and past the move of a line within its file or from another.
func (r *Repo) Blame(ctx context.Context, path string, lines []int) (map[int]Origin, error) {
	const mostRanges = 500 // for more, the whole file is as quick
	args := []string{"blame", "--incremental", "--no-textconv", "--ignore-revs-file=", "-w", "-C"}
	if len(lines) <= mostRanges {
		for _, line := range lines {
			args = append(args, fmt.Sprintf("-L%d,%[1]d", line))
		}
	}
	out, err := r.output(ctx, append(args, "--", path)...)
	if err != nil {
		return nil, err
	}

	// A run of lines is "SHA FROM TO COUNT". What is known of a commit follows only its first run.
	shas := map[int]string{}
	boundaries := map[string]bool{}
	var sha string
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 4 && IsHash(fields[0]):
			sha = fields[0]
			first, _ := strconv.Atoi(fields[2]) // git writes only numbers here
			count, _ := strconv.Atoi(fields[3])
			for n := range count {
				shas[first+n] = sha
			}
		case line == "boundary\n":
			boundaries[sha] = true
		}
	}

	origins := map[int]Origin{}
	for _, line := range lines {
		if sha := shas[line]; strings.Trim(sha, "0") != "" {
			origins[line] = Origin{SHA: sha, Boundary: boundaries[sha]}
		}
	}
	return origins, nil
}

// IsPartial reports whether the clone was made with a filter, and so may lack the content of older commits.
func (r *Repo) IsPartial(ctx context.Context) bool {
	promisors, _ := r.optional(ctx, "config", "--get-regexp", `^remote\..*\.promisor$`)
	return promisors != ""
}

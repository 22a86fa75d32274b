package git

import (
	"context"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// NonMerges lists the commits that tip reaches and no excluded commit does, without merges, parents first.
func (r *Repo) NonMerges(ctx context.Context, tip string, exclude ...string) ([]string, error) {
	args := slices.Concat([]string{"rev-list", "--no-merges", "--reverse", "--date-order", tip, "--not"}, exclude, []string{"--"})
	out, err := r.output(ctx, args...)
	return strings.Fields(out), err
}

// Edits reads some commits with their renames, and with their authors as .mailmap has them.
// A clone that lacks part of the history gives what it has.
func (r *Repo) Edits(ctx context.Context, hashes []string) ([]Commit, error) {
	commits, err := r.edits(ctx, hashes, "--name-status", "-l200", "-M")
	if err != nil && ctx.Err() == nil {
		// Exact renames need no file's content, which a partial clone may lack.
		commits, err = r.edits(ctx, hashes, "--name-status", "-M100%")
	}
	if err != nil && ctx.Err() == nil && r.isPartial() {
		commits, err = r.edits(ctx, hashes) // it may lack the trees too
	}
	if err != nil {
		return nil, err
	}

	shallow := isFile(r.shallowFile())
	for i, c := range commits {
		if shallow && len(c.Parents) == 0 { // where a shallow clone ends, a commit seems to add every file
			commits[i].Files = nil
			commits[i].FileCount = 0
		}
	}
	return commits, nil
}

func (r *Repo) edits(ctx context.Context, hashes []string, options ...string) ([]Commit, error) {
	mapped := "--format=" + strings.Replace(logFormat, "%ae", "%aE", 1)
	return r.log(ctx, Range{Include: hashes, Exactly: true}, append(options, mapped, "--root", "--no-relative")...)
}

// EditsStamp changes when Edits may read the same commits in another way: the clone was deepened, or .mailmap was changed.
func (r *Repo) EditsStamp() string {
	hash := fnv.New64a()
	for _, path := range []string{r.shallowFile(), filepath.Join(r.Root, ".mailmap")} {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(path) // git cannot read it either
			hash.Write(content)
		}
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

func (r *Repo) shallowFile() string { return filepath.Join(r.CommonDir, "shallow") }

// isPartial reports whether the clone was made with a filter.
func (r *Repo) isPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// History reads the commits of a range that change a file or folder, newest first. With follow, it goes on back through renames.
func (r *Repo) History(ctx context.Context, commits Range, path string, follow bool) ([]Commit, error) {
	stdin, args := commits.arguments()
	renames := "--no-renames"
	if follow {
		renames = "--follow"
	}
	log, err := r.stream(ctx, stdin, slices.Concat([]string{"--name-status", "--root", renames}, args, []string{"--", path}))
	if err != nil && follow && ctx.Err() == nil {
		return r.History(ctx, commits, path, false) // to find renames takes content that a partial clone may lack
	}
	return log, r.unlessPartial(ctx, err)
}

// FullHistory is History that also searches the branches whose changes to the path came to nothing.
func (r *Repo) FullHistory(ctx context.Context, commits Range, path string) ([]Commit, error) {
	stdin, args := commits.arguments()
	log, err := r.stream(ctx, stdin, slices.Concat([]string{"--full-history", "--no-merges"}, args, []string{"--", path}))
	return log, r.unlessPartial(ctx, err)
}

// Roots lists the first commits of the history that is checked out. A shallow clone does not know them.
func (r *Repo) Roots(ctx context.Context) ([]string, error) {
	if r.IsShallow() {
		return nil, nil
	}
	roots, err := r.revList(ctx, Range{Include: []string{"HEAD"}}, "--max-parents=0")
	return strings.Fields(roots), err
}

// CommitAsOf is the last commit on a branch's own line that is no later than some time, or "".
func (r *Repo) CommitAsOf(ctx context.Context, tip string, at time.Time) (string, error) {
	line := Range{Include: []string{tip}, Newest: 1}
	out, err := r.revList(ctx, line, "--first-parent", "--min-age="+strconv.FormatInt(max(at.Unix(), 0), 10))
	return strings.TrimSpace(out), err
}

// MainLine lists HEAD and its first parents, newest first, with only their hashes and times.
func (r *Repo) MainLine(ctx context.Context, n int) ([]Commit, error) {
	out, err := r.revList(ctx, Range{Include: []string{"HEAD"}, Newest: n}, "--first-parent", "--timestamp")
	var commits []Commit
	for line := range strings.Lines(out) {
		date, sha, _ := strings.Cut(strings.TrimSpace(line), " ")
		seconds, _ := strconv.ParseInt(date, 10, 64) // a commit with a mangled date is from 1970
		commits = append(commits, Commit{SHA: sha, Time: time.Unix(seconds, 0)})
	}
	return commits, err
}

// Departures lists the files that the commits of a range delete or rename, oldest first.
// From is the old path of each, and Path is empty for one that is deleted.
func (r *Repo) Departures(ctx context.Context, commits Range) ([]FileChange, error) {
	options := []string{"--name-status", "--diff-filter=DR", "--first-parent", "--diff-merges=first-parent"}
	log, err := r.log(ctx, commits, append(options, "--find-renames")...)
	if err != nil && ctx.Err() == nil { // to find renames takes content that a partial clone may lack
		log, err = r.log(ctx, commits, append(options, "--find-renames=100%")...)
	}
	var departed []FileChange
	for _, commit := range log {
		for _, file := range commit.Files {
			if file.Status == 'D' {
				file.From = file.Path
				file.Path = ""
			}
			departed = append(departed, file)
		}
	}
	return departed, r.unlessPartial(ctx, err)
}

// NewNameOf is the name that a rename gives a file, or a folder around that file. It is "" if it renames neither.
func (c FileChange) NewNameOf(path string) string {
	// For a folder, within is the file's path inside it, which a move of the folder keeps.
	within, moved := strings.CutPrefix(c.From+"/", path+"/")
	renamed, kept := strings.CutSuffix(c.Path+"/", "/"+within)
	if !moved || !kept {
		return ""
	}
	return renamed
}

// Deleted picks, from some files, those that a commit in HEAD's history has deleted or moved away.
func (r *Repo) Deleted(ctx context.Context, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	stdin := asLines(append([]string{"HEAD", "--"}, paths...))
	log, err := r.stream(ctx, stdin, []string{"--name-status", "--no-renames", "--diff-filter=D", "--stdin"})
	deleted := map[string]bool{}
	for _, commit := range log {
		for _, file := range commit.Files {
			deleted[file.Path] = true
		}
	}
	return deleted, r.unlessPartial(ctx, err)
}

package history

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/concurrent"
	"mesh/engine/git"
)

// tracedCommits is how many of a file's newest commits are searched for the ones that changed some of its lines.
const tracedCommits = 100

// footprints has, for each of a file's commits, the hashes of the lines that it changed or that lay next to those.
type footprints map[string][]uint64

// touching keeps the commits that worked on some lines of a file. It knows a line by its text, so it needs no line numbers
// of the past, and edits that are not yet committed do not mislead it. Where git cannot tell, it keeps them all.
func (h *History) touching(ctx context.Context, part Part, commits []*commit) []*commit {
	content, ok := h.repo.WorkFile(part.Path)
	if !ok {
		return commits
	}
	prints, err := h.footprintsIn(ctx, part.Path, commits)
	if err != nil { // a partial clone lacks the old contents
		return commits
	}
	own := linesOnlyIn(part, content)
	return slices.DeleteFunc(commits, func(c *commit) bool {
		return !slices.ContainsFunc(prints[c.sha], func(line uint64) bool { return own[line] })
	})
}

// linesOnlyIn gives the hashes of a part's lines that the rest of its file does not have.
func linesOnlyIn(part Part, content []byte) map[uint64]bool {
	only := map[uint64]bool{}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		hash, telling := hashOfLine(line)
		if number < part.From || number > part.To {
			only[hash] = false
		} else if _, seen := only[hash]; !seen {
			only[hash] = telling
		}
	}
	return only
}

// hashOfLine also reports whether a line has more than blanks and brackets.
func hashOfLine(line []byte) (hash uint64, telling bool) {
	line = bytes.Trim(line, " \t\r\n{}()[],;\uFEFF")
	return xxhash.Sum64(line), len(line) > 0
}

// footprintsIn asks git once for each file, about its newest commits and all of its reverts.
func (h *History) footprintsIn(ctx context.Context, path string, newestFirst []*commit) (footprints, error) {
	if known, ok := h.footprints.Load(path); ok {
		return known.(footprints), nil
	}
	var hashes []string
	for place, c := range newestFirst {
		if place < tracedCommits || c.isRevert {
			hashes = append(hashes, c.sha)
		}
	}

	prints, err := h.readFootprints(ctx, hashes, append([]string{path}, h.earlierNames(path)...))
	if err != nil {
		return nil, err
	}
	h.footprints.Store(path, prints)
	return prints, nil
}

// readFootprints shares the commits among a few git processes, since each compares one at a time.
func (h *History) readFootprints(ctx context.Context, hashes, names []string) (footprints, error) {
	const (
		mostProcesses = 4
		leastShare    = 12 // commits, which take git about as long as its start
	)
	processes := min(runtime.GOMAXPROCS(0), mostProcesses)
	share := max(leastShare, (len(hashes)+processes-1)/processes)

	prints := footprints{}
	var mu sync.Mutex
	note := func(line git.ChangedLine) {
		if hash, telling := hashOfLine(line.Text); telling {
			mu.Lock()
			defer mu.Unlock()
			prints[line.Commit] = append(prints[line.Commit], hash)
		}
	}
	var reading concurrent.Group
	for some := range slices.Chunk(hashes, share) {
		reading.Go(func() error { return h.repo.LinesAround(ctx, some, names, note) })
	}
	err := reading.Wait()
	return prints, err
}

func (h *History) earlierNames(path string) []string {
	if f := h.files[path]; f != nil {
		return f.earlier
	}
	return nil
}

// Package history is what a work tree's commits tell: which files change often and together, who knows them,
// where work of each kind was done, and what was tried and reverted.
package history

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// History is the commits that HEAD reaches, without merges. It does not change, and the zero value has none.
// Paths are from the top of the work tree, with slashes, and a file is known by its newest name.
type History struct {
	Unread int // older commits that the index has yet to read

	db      *store.DB
	repo    *git.Repo
	version int64
	commits []commit // oldest first
	files   map[string]*file

	searchableMu sync.Mutex
	searchable   searchable // until the first search, that of the history which this one replaced
	isSearchable bool

	footprints sync.Map // by path, read for the first question about some of a file's lines
}

// commit is one commit, with its files followed through later renames.
type commit struct {
	seq          int64
	sha, subject string
	author       string // not yet checked for orders; empty for a bot
	written      int64  // in seconds since 1970
	files        []*file
	swept        bool // it is a sweep: a reformatting, an import or the like
	weight       float64
	hasBody      bool
	hasReason    bool

	isRevert            bool // even if the history lacks what it undid
	reverts, revertedBy *commit
}

func (c *commit) time() time.Time { return time.Unix(c.written, 0) }

// file is one file through all of its names.
type file struct {
	path    string
	earlier []string // its names before
	exists  bool
	commits []int32 // those that add or edit it, oldest first
}

const (
	sweepSize   = 50  // a commit of more files is a sweep
	focusedSize = 8   // a commit of more files says less about each
	choreWeight = 0.1 // of a commit that a bot made, or that only formats
)

// load reads the whole history. If it has to work that out from the commits, and maySave is set, it saves it for the next process.
func load(ctx context.Context, db *store.DB, repo *git.Repo, version int64, maySave bool) (*History, error) {
	b, err := backlogOf(db)
	if err != nil {
		return nil, err
	}
	h, isSaved, err := loadSaved(db, version)
	if err != nil {
		return nil, err
	}
	if !isSaved {
		h, err = loadNewest(db, -1)
		if err != nil {
			return nil, err
		}
	}
	h.db = db
	h.repo = repo
	h.version = version
	h.Unread = b.unread
	if maySave && !isSaved && h.Unread == 0 {
		_ = h.save() // it only saves time
	}

	// With branches, the order of commits does not tell for sure which files are left.
	tracked, err := repo.Files(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing the tracked files: %w", err)
	}
	for _, f := range h.files {
		f.exists = false
	}
	for _, path := range tracked {
		h.fileAt(path).exists = true
	}
	return h, nil
}

func loadNewest(db *store.DB, n int) (*History, error) {
	records, err := newestRecords(db, n)
	if err != nil {
		return nil, err
	}
	slices.Reverse(records)
	slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.committed, b.committed) })

	h := &History{commits: make([]commit, len(records)), files: map[string]*file{}}
	authors := authorsOf(records)
	now := time.Now().Unix()
	for i, r := range records {
		h.commits[i] = commit{
			seq:       r.seq,
			sha:       r.sha,
			subject:   r.subject,
			author:    authors[i],
			written:   min(r.written, now), // a wrong clock would outweigh all other work
			swept:     r.size > sweepSize,
			hasBody:   r.hasBody,
			hasReason: r.hasReason,
			weight:    weightOf(r, authors[i] == ""),
		}
	}
	h.followFiles(records)
	h.tieReverts(records)
	return h, nil
}

// weightOf is how much a commit tells about each of its files, from 0 to 1.
func weightOf(r record, byBot bool) float64 {
	weight := min(1, focusedSize/float64(max(r.size, 1)))
	if byBot || r.formatting || r.size > sweepSize {
		weight *= choreWeight
	}
	return weight
}

// followFiles replays the commits from the oldest, so that a file takes its past along when it is renamed.
func (h *History) followFiles(records []record) {
	moved := map[string]*file{} // a branch from before a rename still changes the old name
	for i, r := range records {
		for change := range r.changes() {
			if change.Status == 'R' {
				moved[change.From] = h.rename(change.From, change.Path)
			}
			if change.Status == 'A' || change.Status == 'R' { // the name is in use again
				delete(moved, change.Path)
			}
			f := moved[change.Path]
			if f == nil {
				f = h.fileAt(change.Path)
				f.exists = change.Status != 'D'
			}
			if change.Status != 'R' && change.Status != 'D' {
				f.commits = append(f.commits, int32(i))
			}
		}
	}

	for _, f := range h.files {
		slices.Sort(f.commits)
		f.commits = slices.Compact(f.commits)
	}
	h.listFilesOfCommits()
}

// listFilesOfCommits gives each commit the files that have it, in the order of their paths.
func (h *History) listFilesOfCommits() {
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		f := h.files[path]
		for _, i := range f.commits {
			h.commits[i].files = append(h.commits[i].files, f)
		}
	}
}

func (h *History) fileAt(path string) *file {
	if h.files[path] == nil {
		path = strings.Clone(path) // or it would keep all of its commit's paths in memory
		h.files[path] = &file{path: path}
	}
	return h.files[path]
}

// rename moves a file to a new name, where it also takes on the past of any file that had that name.
func (h *History) rename(from, to string) *file {
	f := h.fileAt(from)
	delete(h.files, from)
	if earlier := h.files[to]; earlier != nil {
		f.commits = append(f.commits, earlier.commits...)
	}
	f.earlier = append(f.earlier, f.path)
	f.path = strings.Clone(to)
	h.files[f.path] = f
	return f
}

// tieReverts ties each revert to the commit that it undid: by its hash or, since rebases and squashes change that, by its subject.
func (h *History) tieReverts(records []record) {
	const shortHash = 7
	byHash := make(map[string]*commit, len(records))
	bySubject := make(map[string]*commit, len(records))
	for i, r := range records {
		c := &h.commits[i]
		if r.reverts != "" {
			c.reverts = byHash[r.reverts[:shortHash]]
		}
		subject, quotes := revertedSubject(c.subject)
		if quotes && c.reverts == nil {
			c.reverts = bySubject[subject]
		}
		c.isRevert = r.reverts != "" || saysRevert(c.subject)
		if c.reverts != nil {
			c.reverts.revertedBy = c
		}
		byHash[c.sha[:shortHash]] = c
		bySubject[withoutNumber(c.subject)] = c
	}
}

func saysRevert(subject string) bool {
	word, _, _ := strings.Cut(subject, " ")
	word, _, _ = strings.Cut(strings.TrimSuffix(word, ":"), "(") // as in revert(scope):
	return slices.Contains([]string{"revert", "reverts", "reverted"}, strings.ToLower(word))
}

// revertedSubject is the subject that a revert's own subject quotes.
func revertedSubject(subject string) (string, bool) {
	quoted, isRevert := strings.CutPrefix(withoutNumber(subject), `Revert "`)
	return withoutNumber(strings.TrimSuffix(quoted, `"`)), isRevert
}

// withoutNumber drops the number of a pull request, which forges add to a subject.
func withoutNumber(subject string) string {
	at := strings.LastIndex(subject, " (#")
	if at < 0 || !strings.HasSuffix(subject, ")") {
		return subject
	}
	return subject[:at]
}

// Commits counts the commits that were read.
func (h *History) Commits() int { return len(h.commits) }

// Gaps warns of what the history lacks.
func (h *History) Gaps() []string {
	if h.Unread == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the oldest %d of %d commits are not indexed yet: `mesh code index` reads them", h.Unread, h.Unread+len(h.commits))}
}

// Tracks reports whether git has a file.
func (h *History) Tracks(path string) bool {
	return h.files[path] != nil && h.files[path].exists
}

// Knows reports whether any commit added or edited a file.
func (h *History) Knows(path string) bool { return len(h.commitsOf(path)) > 0 }

// Tracked yields the files that git has, in no order.
func (h *History) Tracked() iter.Seq[string] {
	return func(yield func(string) bool) {
		for path, f := range h.files {
			if f.exists && !yield(path) {
				return
			}
		}
	}
}

// commitsOf lists the commits that added or edited a file, oldest first.
func (h *History) commitsOf(path string) []int32 {
	if f := h.files[path]; f != nil {
		return f.commits
	}
	return nil
}

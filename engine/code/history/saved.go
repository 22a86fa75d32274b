package history

import (
	"time"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/code/layout"
	"mesh/engine/internal/store"
)

// savedHistory is a History as it is stored until the commits change. To follow every rename, revert and
// author again would take most of a command's time.
type savedHistory struct {
	commits []commit
	files   []file
	reverts []savedRevert
}

// savedRevert has the places of a revert and of the commit that it undid.
type savedRevert struct{ revert, undone int }

func savedLayout(c *layout.Coder, saved *savedHistory) {
	layout.List(c, &saved.commits, commitLayout)
	layout.List(c, &saved.files, func(c *layout.Coder, f *file) {
		layout.Text(c, &f.path)
		layout.List(c, &f.earlier, layout.Text)
		layout.List(c, &f.commits, layout.Number)
	})
	layout.List(c, &saved.reverts, func(c *layout.Coder, r *savedRevert) {
		layout.Number(c, &r.revert)
		layout.Number(c, &r.undone)
	})
}

func commitLayout(c *layout.Coder, commit *commit) {
	layout.Number(c, &commit.seq)
	layout.Text(c, &commit.sha)
	layout.Text(c, &commit.subject)
	layout.Text(c, &commit.author)
	layout.Number(c, &commit.written)
	layout.Float(c, &commit.weight)
	layout.Flag(c, &commit.swept)
	layout.Flag(c, &commit.hasBody)
	layout.Flag(c, &commit.hasReason)
	layout.Flag(c, &commit.isRevert)
}

// save stores the commits and files, unless the index has changed since they were read.
func (h *History) save() error {
	const (
		wait   = 10 * time.Millisecond // whoever else writes is about to make it out of date
		insert = "REPLACE INTO saved SELECT version, ?, ? FROM state WHERE version = ?"
	)
	content := layout.Encode(h.asSaved(), savedLayout)
	return h.db.WriteWithin(wait, func(tx *store.Tx) error {
		return tx.Exec(insert, checksum(content), content, h.version)
	})
}

// checksum finds the damage that a power cut may do inside a value, which SQLite does not notice.
func checksum(content []byte) int64 { return int64(xxhash.Sum64(content)) }

func (h *History) asSaved() savedHistory {
	saved := savedHistory{commits: h.commits}
	for _, f := range h.files {
		saved.files = append(saved.files, *f)
	}
	undone := map[*commit]int{} // each comes before its reverts
	for i, c := range h.commits {
		if c.revertedBy != nil {
			undone[&h.commits[i]] = i
		}
		if c.reverts != nil {
			saved.reverts = append(saved.reverts, savedRevert{revert: i, undone: undone[c.reverts]})
		}
	}
	return saved
}

// loadSaved gives the commits and files of a version of the index, if they are saved whole.
func loadSaved(db *store.DB, version int64) (h *History, isSaved bool, err error) {
	var sum int64
	var content []byte
	scan := func(row store.Row) error { return row.Scan(&sum, store.Bytes(&content)) }
	if err := store.Each(db, scan, "SELECT checksum, content FROM saved WHERE version = ?", version); err != nil {
		return nil, false, err
	}
	if len(content) == 0 || checksum(content) != sum {
		return nil, false, nil
	}
	return layout.Decode(content, savedLayout).restore(), true, nil
}

func (saved savedHistory) restore() *History {
	h := &History{commits: saved.commits, files: make(map[string]*file, len(saved.files))}
	for i, f := range saved.files {
		h.files[f.path] = &saved.files[i]
	}
	h.listFilesOfCommits()
	for _, r := range saved.reverts {
		h.commits[r.revert].reverts = &h.commits[r.undone]
		h.commits[r.undone].revertedBy = &h.commits[r.revert]
	}
	return h
}

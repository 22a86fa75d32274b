package history

import (
	"iter"
	"strconv"
	"strings"

	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// record is a commit as it is stored.
type record struct {
	seq                int64
	sha                string
	committed, written int64
	author, email      string // without secrets; checked for orders when they are shown
	message
	hasBody    bool
	hasReason  bool
	reverts    string
	formatting bool
	size       int
	files      string // for each: its status and path, a NUL, its old path, and a NUL
	terms      string
}

func recordOf(c git.Commit, seen names, stems rank.Stems) record {
	written, _ := strconv.ParseInt(c.AuthorTime, 10, 64) // a commit with a mangled date is from 1970
	var files strings.Builder
	for _, change := range c.Files {
		if f, ok := seen.safePart(change); ok {
			files.WriteString(string(f.Status) + f.Path + "\x00" + f.From + "\x00")
		}
	}
	m := guarded(c.Message)
	return record{
		sha:        c.SHA,
		committed:  c.Time.Unix(),
		written:    written,
		author:     seen.check(c.Author).String(),
		email:      seen.check(c.AuthorEmail).String(),
		message:    m,
		hasBody:    m.body != "",
		hasReason:  m.givesReason(),
		reverts:    c.Reverts(),
		formatting: isFormatting(m.subject),
		size:       c.FileCount,
		files:      files.String(),
		terms:      m.terms(stems),
	}
}

// save stores the commit, unless it has left the list since it was read.
func (r record) save(tx *store.Tx) error {
	seq, listed, err := store.First(tx, store.Column[int64], "SELECT seq FROM listed WHERE sha = ?", r.sha)
	if err != nil || !listed {
		return err
	}
	err = tx.Exec("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		seq, r.sha, r.committed, r.written, r.author, r.email, r.subject, r.hasBody, r.hasReason, r.reverts, r.formatting, r.size, r.files)
	if err != nil {
		return err
	}
	if err := tx.Exec("INSERT OR REPLACE INTO terms VALUES (?, ?)", seq, r.terms); err != nil {
		return err
	}
	if r.body == "" {
		return nil
	}
	return tx.Exec("INSERT OR REPLACE INTO bodies VALUES (?, ?)", seq, r.body)
}

// newestRecords reads the newest n commits, or with -1 all, without their bodies and terms.
func newestRecords(db *store.DB, n int) ([]record, error) {
	count, err := store.Value[int](db, "SELECT count(*) FROM (SELECT 1 FROM listed LIMIT ?)", n)
	if err != nil {
		return nil, err
	}
	records := make([]record, 0, count) // growing it would take several times the memory
	var r record
	err = store.Each(db, func(row store.Row) error {
		err := row.Scan(&r.seq, &r.sha, &r.committed, &r.written, &r.author, &r.email, &r.subject, &r.hasBody,
			&r.hasReason, &r.reverts, &r.formatting, &r.size, &r.files)
		records = append(records, r)
		return err
	}, "SELECT * FROM commits ORDER BY seq DESC LIMIT ?", n)
	return records, err
}

// changes yields what the commit did to each file.
func (r record) changes() iter.Seq[git.FileChange] {
	return func(yield func(git.FileChange) bool) {
		for rest := r.files; rest != ""; {
			change := git.FileChange{Status: rest[0]}
			change.Path, rest, _ = strings.Cut(rest[1:], "\x00")
			change.From, rest, _ = strings.Cut(rest, "\x00")
			if !yield(change) {
				return
			}
		}
	}
}

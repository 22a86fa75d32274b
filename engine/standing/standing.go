// Package standing tells whether the work that a memory or a finished task belongs to has reached the default branch.
//
// A row that is written on a side branch gets a tie to that branch's work. The work is known by a sample of the lines
// that it changes, so it is recognised however it lands, and after git has pruned its commits. The clone that made
// the tie writes its verdict in the row, from where it reaches teammates like any other field.
package standing

import (
	"fmt"
	"strings"

	"mesh/engine/internal/store"
)

// Standing is what became of a side branch's work.
type Standing string

const (
	None      Standing = "" // it has landed, the reader has it checked out, or there is no such work
	Unmerged  Standing = "unmerged"
	Abandoned Standing = "abandoned"
)

// IsStanding reports whether a word from elsewhere is Unmerged or Abandoned.
func IsStanding(word string) bool { return Standing(word) == Unmerged || Standing(word) == Abandoned }

// Remark is the standing in brackets, to follow a title, or "".
func (s Standing) Remark() string {
	if s == None {
		return ""
	}
	return " (" + string(s) + ")"
}

// Table is where a row that can have a standing is kept.
type Table string

const (
	Memories Table = "memories"
	Tasks    Table = "items"
)

// Any is the SQL condition on the rows of a Table that have a standing, as seen from a work tree.
func Any(worktree string) string {
	literal := "'" + strings.ReplaceAll(worktree, "'", "''") + "'"
	return "landing != '' AND NOT EXISTS (SELECT 1 FROM tie_worktrees WHERE entity = id AND worktree = " + literal + ")"
}

// Is is Any for one standing.
func Is(s Standing, worktree string) string {
	return "landing = '" + string(s) + "' AND " + Any(worktree)
}

// NotAbandoned is the opposite of Is(Abandoned), in a form that need not read each row.
func NotAbandoned(table Table, worktree string) string {
	return "+" + string(table) + ".rowid NOT IN (SELECT rowid FROM " + string(table) + " WHERE " + Is(Abandoned, worktree) + ")"
}

// Of gives the standing of some rows, as seen from a work tree. It leaves out those that have none.
func Of(r store.Reader, table Table, worktree string, ids []string) (map[string]Standing, error) {
	standings := map[string]Standing{}
	if len(ids) == 0 {
		return standings, nil
	}
	add := func(row store.Row) error {
		var id string
		var s Standing
		if err := row.Scan(&id, &s); err != nil {
			return err
		}
		standings[id] = s
		return nil
	}
	query := "SELECT id, landing FROM " + string(table) + " WHERE id IN (SELECT value FROM json_each(?)) AND " + Any(worktree)
	if err := store.Each(r, add, query, store.List(ids)); err != nil {
		return nil, fmt.Errorf("reading what is unmerged or abandoned: %w", err)
	}
	return standings, nil
}

// Import has a change that creates a row give it the standing that a file records, as far as that makes sense.
func Import(change *store.Change, s Standing, work string) {
	if !IsStanding(string(s)) {
		return
	}
	change.Set("landing", s)
	if IsWork(work) {
		change.Set("work", work)
	}
}

// Untie makes a change also take away its row's standing, for good.
func Untie(tx *store.Tx, change *store.Change) error {
	hasOne, err := store.Value[bool](tx, "SELECT landing != '' FROM "+change.Table+" WHERE id = ?", change.ID)
	if err != nil {
		return fmt.Errorf("reading the standing of %s: %w", change.ID, err)
	}
	if hasOne {
		change.Set("landing", None)
		change.Set("work", "")
	}
	return tx.Exec("DELETE FROM ties WHERE entity = ?", change.ID)
}

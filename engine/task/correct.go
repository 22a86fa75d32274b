package task

import (
	"fmt"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// Link ties a commit and its rewrites to an item by hand, in place of any link that was guessed for it.
func (l *Ledger) Link(c caller.Caller, name string, commit git.Commit, live bool) (Changed, error) {
	admitted := admit(IncomingCommit{Commit: commit})
	return l.correct(c, name, "linked", func(tx *store.Tx, item Item) error {
		isNew, err := insert(tx, admitted) // it may be older than what the ledger has read
		if err == nil && isNew && live {
			err = tx.Exec("INSERT OR IGNORE INTO live_commits VALUES (?, ?)", commit.SHA, l.clone)
		}
		if err != nil {
			return err
		}
		family, err := store.All(tx, store.Column[string], "WITH RECURSIVE "+heirs+" SELECT sha FROM heirs", commit.SHA)
		for i := 0; i < len(family) && err == nil; i++ {
			err = link(tx, c, family[i], []string{item.ID}, ByHand)
		}
		return err
	})
}

// Unlink parts an item from a commit, given the start of its hash, and from all that the commit is ever rewritten into.
func (l *Ledger) Unlink(c caller.Caller, name, prefix string) (Changed, error) {
	return l.correct(c, name, "unlinked", func(tx *store.Tx, item Item) error {
		hashes, err := store.All(tx, store.Column[string],
			"SELECT sha FROM links WHERE item = ?1 AND substr(sha, 1, length(?2)) = ?2 AND "+isLinked, item.ID, strings.ToLower(prefix))
		if err != nil {
			return err
		}
		if len(hashes) != 1 || len(prefix) < store.MinPrefix {
			return fmt.Errorf("%.64q is not one of %s's commits; `mesh task show %[2]s` lists them", prefix, item.ShortID)
		}
		family, err := store.All(tx, store.Column[string], "WITH RECURSIVE "+heirs+`,
			forebears (sha) AS (SELECT ?1 UNION SELECT old FROM forebears CROSS JOIN rewrites ON new = sha)
			SELECT sha FROM links WHERE item = ?2 AND (sha IN heirs OR sha IN forebears)`, hashes[0], item.ID)
		for i := 0; i < len(family) && err == nil; i++ {
			err = setLink(tx, c, item.ID, family[i], unlinked)
		}
		return err
	})
}

func (l *Ledger) correct(c caller.Caller, name, outcome string, change func(*store.Tx, Item) error) (Changed, error) {
	var item Item
	err := l.db.Write(func(tx *store.Tx) (err error) {
		if item, err = find(tx, name); err != nil {
			return err
		}
		if err := change(tx, item); err != nil {
			return err
		}
		item, err = l.load(tx, c, item.ID)
		return err
	})
	return Changed{Status: outcome, Item: item}, err
}

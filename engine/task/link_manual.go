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
	checked := checkCommit(IncomingCommit{Commit: commit})
	return l.editLinks(c, name, "linked", func(tx *store.Tx, item Item) error {
		isNew, err := insertCommit(tx, checked) // it may be older than what the ledger has read
		if err != nil {
			return fmt.Errorf("storing the commit: %w", err)
		}
		if isNew && live {
			if err := tx.Exec("INSERT OR IGNORE INTO live_commits VALUES (?, ?)", commit.SHA, l.clone); err != nil {
				return fmt.Errorf("marking the commit as live: %w", err)
			}
		}

		versions, err := store.All(tx, store.Column[string], "WITH RECURSIVE "+successors+" SELECT sha FROM successors", commit.SHA)
		if err != nil {
			return fmt.Errorf("listing the commit's rewrites: %w", err)
		}
		for _, sha := range versions {
			if err := link(tx, c, sha, []string{item.ID}, ByHand); err != nil {
				return err
			}
		}
		return nil
	})
}

// Unlink parts an item from a commit, given the start of its hash, and from all that the commit is ever rewritten into.
func (l *Ledger) Unlink(c caller.Caller, name, prefix string) (Changed, error) {
	return l.editLinks(c, name, "unlinked", func(tx *store.Tx, item Item) error {
		hashes, err := store.All(tx, store.Column[string],
			"SELECT sha FROM links WHERE item = ?1 AND substr(sha, 1, length(?2)) = ?2 AND "+isLinked, item.ID, strings.ToLower(prefix))
		if err != nil {
			return fmt.Errorf("finding the commit: %w", err)
		}
		if len(hashes) != 1 || len(prefix) < store.MinPrefix {
			return fmt.Errorf("%.64q is not one of %s's commits; `mesh task show %[2]s` lists them", prefix, item.ShortID)
		}

		versions, err := store.All(tx, store.Column[string], "WITH RECURSIVE "+successors+`,
			predecessors (sha) AS (SELECT ?1 UNION SELECT old FROM predecessors CROSS JOIN rewrites ON new = sha)
			SELECT sha FROM links WHERE item = ?2 AND (sha IN successors OR sha IN predecessors)`, hashes[0], item.ID)
		if err != nil {
			return fmt.Errorf("listing the commit's rewrites: %w", err)
		}
		for _, sha := range versions {
			if err := setLink(tx, c, item.ID, sha, unlinked); err != nil {
				return err
			}
		}
		return nil
	})
}

// editLinks runs an edit of an item's links in a transaction, and returns the item as it is afterwards.
func (l *Ledger) editLinks(c caller.Caller, name, outcome string, edit func(*store.Tx, Item) error) (Changed, error) {
	var item Item
	err := l.db.Write(func(tx *store.Tx) (err error) {
		item, err = find(tx, name)
		if err != nil {
			return err
		}
		if err := edit(tx, item); err != nil {
			return err
		}
		item, err = l.load(tx, c, item.ID)
		return err
	})
	return Changed{Status: outcome, Item: item}, err
}

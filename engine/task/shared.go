package task

import (
	"errors"
	"slices"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// ShortFor is the number in an item's short name. One that arrives from a teammate takes the next that is free here.
func ShortFor(tx *store.Tx, id string, kind Kind) (int, error) {
	if short, err := store.Value[int](tx, "SELECT short FROM items WHERE id = ?", id); err != nil || short != 0 {
		return short, err
	}
	return nextShort(tx, kind)
}

// Evidence is what a teammate is told of a linked commit, which their clone may not have.
type Evidence struct {
	Subject  string
	Files    []string
	At       store.Time
	Replaces []string
}

// EvidenceOf describes a commit for the team's log.
func EvidenceOf(r store.Reader, sha string) (e Evidence, err error) {
	err = store.Each(r, func(row store.Row) error { return row.Scan(store.Text(&e.Subject), store.Lines(&e.Files), &e.At) },
		"SELECT subject, files, committed_at FROM commits WHERE sha = ?", sha)
	if err == nil {
		e.Replaces, err = store.All(r, store.Column[string], "SELECT old FROM rewrites WHERE new = ? LIMIT 200", sha)
	}
	return e, err
}

// CommitsWithSubject lists an item's commits that have a subject. A commit that closes an item leaves its subject as the note.
func CommitsWithSubject(r store.Reader, item, subject string) ([]string, error) {
	var hashes []string
	err := store.Each(r, func(row store.Row) error {
		var sha, candidate string
		if err := row.Scan(&sha, store.Text(&candidate)); err != nil {
			return err
		}
		if candidate == subject {
			hashes = append(hashes, sha)
		}
		return nil
	}, "SELECT sha, subject FROM links CROSS JOIN commits USING (sha) WHERE item = ?", item)
	return hashes, err
}

// QuotesCommit reports whether an item's note or summary is the subject of a commit.
func QuotesCommit(r store.Reader, item, sha string) (bool, error) {
	quotes := false
	err := store.Each(r, func(row store.Row) error {
		var note, summary, subject string
		if err := row.Scan(store.Text(&note), store.Text(&summary), store.Text(&subject)); err != nil {
			return err
		}
		quotes = subject != "" && (subject == note || subject == summary)
		return nil
	}, "SELECT note, summary, subject FROM items, commits WHERE id = ? AND sha = ?", item, sha)
	return quotes, err
}

// TakeEvidence records a commit on a teammate's word. It counts as live only once this clone reaches it.
func TakeEvidence(tx *store.Tx, sha string, subject, files guard.Text, at store.Time, replaces []string) error {
	count := len(store.SplitLines(files.String()))
	err := tx.Exec(`INSERT OR IGNORE INTO commits (sha, subject, files, file_count, quarantined, is_merge, committed_at, authorship, worktree, replaced_by)
		VALUES (?1, ?2, ?3, ?4, ?5, FALSE, ?6, '', '', ifnull((SELECT new FROM rewrites WHERE old = ?1), ''))`,
		sha, guard.Bounded(guard.OneLine(subject.String()), maxSubject), files, count, subject.GivesOrders() || files.GivesOrders(), at)
	for _, old := range replaces {
		err = errors.Join(err, tx.Exec("INSERT OR IGNORE INTO rewrites VALUES (?, ?)", sha, old),
			tx.Exec("UPDATE commits SET replaced_by = ? WHERE sha = ? AND replaced_by = ''", sha, old))
	}
	return err
}

// Deadlocked names the open items in cycles of dependencies, which two people can make at once.
func Deadlocked(r store.Reader) ([]string, error) {
	edges, err := store.All(r, func(row store.Row) (edge [2]string, err error) {
		err = row.Scan(&edge[0], &edge[1])
		return edge, err
	}, `WITH open AS NOT MATERIALIZED (SELECT id, kind || '-' || short AS name FROM items WHERE status NOT IN ('done', 'cancelled'))
		SELECT a.name, b.name FROM dependencies CROSS JOIN open AS a ON a.id = item CROSS JOIN open AS b ON b.id = needs WHERE NOT dropped`)
	for before := -1; before != len(edges); { // what is left when all loose ends are cut off goes round
		waits, awaited := map[string]bool{}, map[string]bool{}
		for _, edge := range edges {
			waits[edge[0]], awaited[edge[1]] = true, true
		}
		before = len(edges)
		edges = slices.DeleteFunc(edges, func(edge [2]string) bool { return !awaited[edge[0]] || !waits[edge[1]] })
	}
	var names []string
	for _, edge := range edges {
		names = append(names, edge[0])
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// EndObsoleteClaims ends this machine's claims on the items that teammates have closed or put back.
func EndObsoleteClaims(tx *store.Tx) error {
	return tx.Exec("UPDATE spans SET ended_at = ? WHERE ended_at IS NULL AND NOT EXISTS (SELECT 1 FROM items WHERE id = item AND status = 'in_progress')", store.Now())
}

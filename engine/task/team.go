package task

import (
	"fmt"
	"slices"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// ShortFor is the number in an item's short name. One that arrives from a teammate takes the next that is free here.
func ShortFor(tx *store.Tx, id string, kind Kind) (int, error) {
	short, err := store.Value[int](tx, "SELECT short FROM items WHERE id = ?", id)
	if err != nil || short != 0 {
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
	if err != nil {
		return e, err
	}
	e.Replaces, err = store.All(r, store.Column[string], "SELECT old FROM rewrites WHERE new = ? LIMIT 200", sha)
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
	fileCount := len(store.SplitLines(files.String()))
	quarantined := subject.GivesOrders() || files.GivesOrders()
	err := tx.Exec(`INSERT OR IGNORE INTO commits
		(sha, subject, files, file_count, quarantined, is_merge, committed_at, authorship, worktree, replaced_by)
		VALUES (?1, ?2, ?3, ?4, ?5, FALSE, ?6, '', '', ifnull((SELECT new FROM rewrites WHERE old = ?1), ''))`,
		sha, guard.Bounded(guard.OneLine(subject.String()), maxSubject), files, fileCount, quarantined, at)
	if err != nil {
		return err
	}
	for _, old := range replaces {
		if err := insertRewrite(tx, old, sha); err != nil {
			return err
		}
		if err := tx.Exec("UPDATE commits SET replaced_by = ? WHERE sha = ? AND replaced_by = ''", sha, old); err != nil {
			return err
		}
	}
	return nil
}

// Deadlocked names the open items in cycles of dependencies, which two people can make at once.
func Deadlocked(r store.Reader) ([]string, error) {
	edges, err := store.All(r, scanEdge, `WITH open AS NOT MATERIALIZED
			(SELECT id, kind || '-' || short AS name FROM items WHERE status NOT IN ('done', 'cancelled'))
		SELECT a.name, b.name FROM dependencies CROSS JOIN open AS a ON a.id = item CROSS JOIN open AS b ON b.id = needs WHERE NOT dropped`)
	if err != nil {
		return nil, fmt.Errorf("reading the dependencies: %w", err)
	}
	var names []string
	for _, e := range withoutLooseEnds(edges) {
		names = append(names, e.item)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// withoutLooseEnds removes the edges at the start or the end of a chain, until only cycles and the paths between them are left.
func withoutLooseEnds(edges []edge) []edge {
	for {
		waits := map[string]bool{}
		awaited := map[string]bool{}
		for _, e := range edges {
			waits[e.item] = true
			awaited[e.needs] = true
		}
		before := len(edges)
		edges = slices.DeleteFunc(edges, func(e edge) bool { return !awaited[e.item] || !waits[e.needs] })
		if len(edges) == before {
			return edges
		}
	}
}

// EndObsoleteClaims ends this machine's claims on the items that teammates have closed or put back.
func EndObsoleteClaims(tx *store.Tx) error {
	return tx.Exec(`UPDATE spans SET ended_at = ?
		WHERE ended_at IS NULL AND NOT EXISTS (SELECT 1 FROM items WHERE id = item AND status = 'in_progress')`, store.Now())
}

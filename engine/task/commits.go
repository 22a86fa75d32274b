package task

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Commit is a commit as evidence.
type Commit struct {
	SHA        string     `json:"sha"`
	Subject    string     `json:"subject"`
	Files      []string   `json:"files,omitempty"`
	MoreFiles  int        `json:"more_files,omitempty"`
	At         store.Time `json:"at"`
	Agent      string     `json:"agent,omitempty"`
	LinkedBy   Reason     `json:"linked_by,omitempty"`
	Gone       bool       `json:"gone,omitempty"`        // no branch or work tree of this clone reaches it
	RevertedBy string     `json:"reverted_by,omitempty"` // a commit that still stands
	CopiedTo   string     `json:"copied_to,omitempty"`   // by a cherry-pick or a squash, while it stays on its own branch too

	item string
}

// Short is the hash as people write it.
func (c Commit) Short() string { return c.SHA[:7] }

// State says in a few words why the commit is not plain, standing evidence, or is "".
func (c Commit) State() string {
	switch {
	case c.Gone:
		return "no longer on any branch"
	case c.RevertedBy != "":
		return "reverted by " + c.RevertedBy[:7]
	case c.CopiedTo != "":
		return "copied to " + c.CopiedTo[:7]
	}
	return ""
}

// shownFiles is how many of a commit's files a reply names.
const shownFiles = 10

// isLive is the SQL condition on a hash that the clone in ?1 reaches. Seen from outside a clone, any will do.
func isLive(sha string) string {
	return "EXISTS (SELECT 1 FROM live_commits WHERE live_commits.sha = " + sha + " AND ?1 IN (clone, ''))"
}

// selectCommit selects what commitScanner reads, except for the item and the reason. It takes the clone in ?1.
// It follows a revert, the revert of that, and so on: after an odd number of them, a commit is undone.
func selectCommit() string {
	return `SELECT commits.sha, subject, files, file_count, quarantined, committed_at,
		ifnull((SELECT agent FROM sightings WHERE sha = commits.sha), ''), NOT ` + isLive("commits.sha") + ` AS gone,
		iif(commits.sha IN (SELECT sha FROM reverts), (WITH RECURSIVE chain (last, depth) AS
			(SELECT commits.sha, 0 UNION SELECT undo, depth + 1 FROM chain CROSS JOIN reverts ON reverts.sha = last
				WHERE depth < 64 AND ` + isLive("undo") + `)
			SELECT iif(depth % 2, last, '') FROM chain ORDER BY depth DESC LIMIT 1), ''), ` + copiedTo()
}

func copiedTo() string {
	return "iif(replaced_by != '' AND " + isLive("replaced_by") + ", replaced_by, '')"
}

func commitScanner(c caller.Caller) func(store.Row) (Commit, error) {
	return func(row store.Row) (commit Commit, err error) {
		var privacy store.Privacy
		var files int
		err = row.Scan(&commit.SHA, store.Text(&commit.Subject), store.Lines(&commit.Files), &files, &privacy.Quarantined,
			&commit.At, &commit.Agent, &commit.Gone, &commit.RevertedBy, &commit.CopiedTo, &commit.item, &commit.LinkedBy)
		if !privacy.Shows(c) {
			commit.Subject = Withheld
			commit.Files = nil
		}
		commit.Files = commit.Files[:min(len(commit.Files), shownFiles)]
		commit.MoreFiles = files - len(commit.Files)
		return commit, err
	}
}

// isLinked is the SQL condition on links that hold.
const isLinked = "reason NOT IN ('overruled', 'unlinked')"

// attachCommits gives each item its latest commits, oldest first. A commit that was
// rewritten is left out in favour of the one that replaced it.
func (l *Ledger) attachCommits(r store.Reader, c caller.Caller, ids string, byID map[string]*Item, latest int) error {
	commits, err := store.All(r, commitScanner(c), selectCommit()+`, item, reason FROM links CROSS JOIN commits USING (sha)
		WHERE item IN (SELECT value FROM json_each(?2)) AND `+isLinked+` AND NOT (gone AND replaced_by != '')
		ORDER BY committed_at, commits.rowid`, l.clone, ids)
	if err != nil {
		return fmt.Errorf("reading the linked commits: %w", err)
	}
	for _, commit := range commits {
		item := byID[commit.item]
		item.Commits = append(item.Commits, commit)
		if len(item.Commits) > latest {
			item.Commits = item.Commits[1:]
		}
	}
	return nil
}

// Commits lists the live commits since a time, oldest first, without merges.
func (l *Ledger) Commits(c caller.Caller, since store.Time) ([]Commit, error) {
	return store.All(l.db, commitScanner(c), selectCommit()+`, '', '' FROM commits
		WHERE committed_at >= ?2 AND NOT is_merge AND NOT gone ORDER BY committed_at, rowid`, l.clone, since)
}

// LinkedTo returns the items that c may see which are linked to any of some commits, or whose evidence names a file.
func (l *Ledger) LinkedTo(c caller.Caller, hashes []string, cites func(evidence []string) bool) ([]Item, error) {
	ids, err := store.All(l.db, store.Column[string],
		"SELECT item FROM links WHERE sha IN (SELECT value FROM json_each(?)) AND "+isLinked, store.List(hashes))
	if err != nil {
		return nil, fmt.Errorf("reading the commits' links: %w", err)
	}
	err = store.Each(l.db, func(row store.Row) error {
		var id string
		var evidence []string
		if err := row.Scan(&id, store.Lines(&evidence)); err != nil {
			return err
		}
		if cites(evidence) {
			ids = append(ids, id)
		}
		return nil
	}, "SELECT id, evidence FROM items WHERE status = 'done' AND length(evidence) > 0")
	if err != nil {
		return nil, fmt.Errorf("reading the tasks' evidence: %w", err)
	}

	byID, err := l.ByID(c, ids)
	if err != nil {
		return nil, err
	}
	items := slices.AppendSeq([]Item{}, maps.Values(byID)) // never null in JSON
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(b.ShortID, a.ShortID))
	})
	return items, nil
}

// Describe shows commits that were read from git as the ledger would, whether or not it has them.
func Describe(log []git.Commit) []Commit {
	commits := make([]Commit, len(log))
	for i, commit := range log {
		subject := guard.Bounded(commit.Subject(), maxSubject)
		commits[i] = Commit{SHA: commit.SHA, Subject: subject.String(), At: store.At(commit.Time)}
		if subject.GivesOrders() {
			commits[i].Subject = Withheld
		}
	}
	return commits
}

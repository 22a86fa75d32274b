package task

import (
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// Reason is why a commit is linked to an item.
type Reason string

const (
	ByHand       Reason = "manual"
	ByMessage    Reason = "message"
	ByBranch     Reason = "branch"
	BySession    Reason = "session"
	ByFiles      Reason = "files"
	ByOnlyActive Reason = "only_active_task"

	overruled Reason = "overruled" // a stronger reason pointed elsewhere
	unlinked  Reason = "unlinked"  // someone said so, and no rule brings it back
)

// strength ranks the reasons. An unknown or empty one is weaker than all.
func (r Reason) strength() int {
	return slices.Index([]Reason{unlinked, overruled, ByOnlyActive, ByFiles, BySession, ByBranch, ByMessage, ByHand}, r)
}

// linkNew links a commit by the strongest reason that applies. It goes by the state of
// the ledger when the commit was made, so it does not matter who catches up, or when.
func (l *Ledger) linkNew(tx *store.Tx, c checkedCommit) error {
	inherited := false
	for _, old := range c.Replaces {
		hadLinks, err := inherit(tx, c.by, old, c.SHA)
		if err != nil {
			return err
		}
		inherited = inherited || hadLinks
	}

	writtenHere := c.Worktree != "" && c.AuthorEmail == c.CommitterEmail
	named, err := resolveMentions(tx, mentionsIn(c.Message, writtenHere), c.at)
	if err != nil {
		return err
	}
	if len(named) > 0 {
		return l.linkNamed(tx, c, named)
	}
	if inherited || c.Worktree == "" {
		return nil
	}

	items, reason, err := inferLinks(tx, c)
	if err != nil || len(items) == 0 {
		return err
	}
	return link(tx, c.by, c.SHA, items, reason)
}

// inherit gives a rewritten commit the links of one that it replaces, and the name of the agent that wrote it.
func inherit(tx *store.Tx, by caller.Caller, old, sha string) (inherited bool, err error) {
	if old == sha {
		return false, nil
	}
	links, err := linksOf(tx, old)
	if err != nil {
		return false, err
	}
	for _, known := range links {
		before, err := reasonOf(tx, known.item, sha)
		if err != nil {
			return false, err
		}
		// Of several commits squashed into one, the best reason for each item counts.
		if known.reason.strength() <= before.strength() {
			continue
		}
		if err := setLink(tx, by, known.item, sha, known.reason); err != nil {
			return false, err
		}
	}

	if err := tx.Exec("UPDATE commits SET replaced_by = ? WHERE sha = ?", sha, old); err != nil {
		return false, err
	}
	if err := insertRewrite(tx, old, sha); err != nil {
		return false, err
	}
	err = tx.Exec(`INSERT OR IGNORE INTO sightings SELECT ?1, '', branch, agent, '', 0 FROM sightings WHERE sha = ?2 AND agent != ''
		AND EXISTS (SELECT 1 FROM commits WHERE sha = ?1 AND worktree = '')`, sha, old)
	return len(links) > 0, err
}

func insertRewrite(tx *store.Tx, old, sha string) error {
	return tx.Exec("INSERT OR IGNORE INTO rewrites VALUES (?, ?)", sha, old)
}

// linkNamed links a commit to the items that its message names, and closes those that it says it closes.
func (l *Ledger) linkNamed(tx *store.Tx, c checkedCommit, named []namedItem) error {
	var ids []string
	for _, item := range named {
		ids = append(ids, item.ID)
		if !item.closes || item.Status.Closed() {
			continue
		}
		if err := l.closeByCommit(tx, c, item.Item); err != nil {
			return fmt.Errorf("closing %s: %w", item.ShortID, err)
		}
	}

	if len(c.Replaces) > 1 { // a squash is the work of all that went into it, whatever its message names
		return addLinks(tx, c.by, c.SHA, ids, ByMessage)
	}
	if err := dropMisnamed(tx, c, ids); err != nil {
		return err
	}
	return link(tx, c.by, c.SHA, ids, ByMessage)
}

// closeByCommit finishes an item, unless someone has unlinked the commit from it.
// It does so only once: an item that was reopened since stays open when the commit is amended.
func (l *Ledger) closeByCommit(tx *store.Tx, c checkedCommit, item Item) error {
	closedBefore, err := store.Value[bool](tx, `SELECT TRUE FROM links WHERE id = ? AND reason = ?
		AND EXISTS (SELECT 1 FROM spans WHERE item = links.item AND completed)`, pairID(item.ID, c.SHA), ByMessage)
	if err != nil || closedBefore {
		return err
	}
	reason, err := reasonOf(tx, item.ID, c.SHA)
	if err != nil || reason == unlinked {
		return err
	}
	return l.apply(tx, c.by, item, revision{status: Done, note: c.subject, at: c.at, closedBy: c.SHA, origin: standing.Origin{Branch: c.Branch}})
}

// dropMisnamed lets an amend correct a message: one that names another item takes the commit from those it no longer names.
func dropMisnamed(tx *store.Tx, c checkedCommit, named []string) error {
	links, err := linksOf(tx, c.SHA)
	if err != nil {
		return err
	}
	isNewlyNamed := func(id string) bool { return !slices.Contains(links, itemLink{id, ByMessage}) }
	if !slices.ContainsFunc(named, isNewlyNamed) {
		return nil
	}
	for _, known := range links {
		if known.reason != ByMessage || slices.Contains(named, known.item) {
			continue
		}
		if err := setLink(tx, c.by, known.item, c.SHA, overruled); err != nil {
			return err
		}
	}
	return nil
}

type itemLink struct {
	item   string
	reason Reason
}

func linksOf(r store.Reader, sha string) ([]itemLink, error) {
	return store.All(r, func(row store.Row) (k itemLink, err error) {
		err = row.Scan(&k.item, &k.reason)
		return k, err
	}, "SELECT item, reason FROM links WHERE sha = ? AND reason != ?", sha, overruled)
}

// link ties a commit to items, unless it has a stronger link. It overrules weaker
// ones, but never the commit's own words.
func link(tx *store.Tx, by caller.Caller, sha string, items []string, reason Reason) error {
	if len(items) == 0 {
		return nil
	}
	links, err := linksOf(tx, sha)
	if err != nil {
		return err
	}
	isStronger := func(known itemLink) bool { return known.reason.strength() > reason.strength() }
	if reason != ByMessage && slices.ContainsFunc(links, isStronger) {
		return nil
	}

	weakestKept := min(reason.strength(), ByMessage.strength())
	for _, known := range links {
		if known.reason == unlinked || known.reason.strength() >= weakestKept || slices.Contains(items, known.item) {
			continue
		}
		if err := setLink(tx, by, known.item, sha, overruled); err != nil {
			return err
		}
	}
	return addLinks(tx, by, sha, items, reason)
}

// addLinks links a commit to items, and weakens no link that is there. Only a manual link undoes an unlinking.
func addLinks(tx *store.Tx, by caller.Caller, sha string, items []string, reason Reason) error {
	for _, item := range items {
		before, err := reasonOf(tx, item, sha)
		if err != nil {
			return err
		}
		staysUnlinked := before == unlinked && reason != ByHand
		if staysUnlinked || reason.strength() <= before.strength() {
			continue
		}
		if err := setLink(tx, by, item, sha, reason); err != nil {
			return err
		}
	}
	return nil
}

// reasonOf is "" for a pair that was never linked, which is weaker than any reason.
func reasonOf(r store.Reader, item, sha string) (Reason, error) {
	return store.Value[Reason](r, "SELECT reason FROM links WHERE id = ?", pairID(item, sha))
}

func setLink(tx *store.Tx, by caller.Caller, itemID, sha string, reason Reason) error {
	item, err := find(tx, itemID)
	if err != nil {
		return err
	}
	before, err := reasonOf(tx, itemID, sha)
	if err != nil || before == reason {
		return err
	}

	change := item.change(by, "linked")
	if reason == unlinked || reason == overruled {
		change.Type = "unlinked"
	}
	change.Table = "links"
	change.ID = pairID(itemID, sha)
	change.Set("item", itemID)
	change.Set("sha", sha)
	change.Set("reason", reason)
	return tx.Put(change)
}

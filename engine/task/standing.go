package task

import (
	"fmt"

	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

// notAbandoned is the SQL condition on items whose work was not thrown away.
func (l *Ledger) notAbandoned() string { return standing.NotAbandoned(standing.Tasks, l.worktree) }

// tieToWork ties a task that is being finished to the work that finished it: the commit that closes it,
// or else its last commit unless it left more uncommitted, or else the side branch that is checked out.
func (l *Ledger) tieToWork(tx *store.Tx, change *store.Change, item Item, r revision) error {
	if err := standing.Untie(tx, change); err != nil {
		return err
	}
	if r.status != Done || item.Kind == Goal || l.clone == "" {
		return nil
	}

	commit := r.closedBy
	if commit == "" && len(r.touched) == 0 {
		var err error
		commit, err = store.Value[string](tx, `SELECT sha FROM links CROSS JOIN commits USING (sha)
			WHERE item = ?2 AND `+isLinked+` AND replaced_by = '' AND `+isLive("commits.sha")+`
			ORDER BY committed_at DESC, commits.rowid DESC LIMIT 1`, l.clone, item.ID)
		if err != nil {
			return fmt.Errorf("reading the last commit of %s: %w", item.ShortID, err)
		}
	}
	switch {
	case commit != "":
		return standing.TieToCommit(tx, item.ID, standing.Origin{Clone: l.clone, Worktree: l.worktree, Branch: r.origin.Branch, Commit: commit})
	case r.origin.IsSideBranch():
		return standing.Tie(tx, standing.Tasks, item.ID, r.origin)
	}
	return nil
}

// attachStanding tells of finished items whether their work has landed.
func (l *Ledger) attachStanding(r store.Reader, byID map[string]*Item) error {
	var finished []string
	for id, item := range byID {
		if item.Status == Done {
			finished = append(finished, id)
		}
	}
	standings, err := standing.Of(r, standing.Tasks, l.worktree, finished)
	if err != nil {
		return err
	}
	for id, s := range standings {
		byID[id].Standing = s
	}
	return nil
}

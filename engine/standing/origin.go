package standing

import (
	"context"
	"slices"

	"mesh/engine/internal/store"
)

// Origin is where in a repository something was written.
type Origin struct {
	Clone, Worktree string
	Branch          string // "" if HEAD was detached
	Commit          string // HEAD; "" if this is no side branch
	OnTrunk         bool   // the default branch was checked out
}

// IsSideBranch reports whether what is written here may get a standing.
func (o Origin) IsSideBranch() bool { return o.Commit != "" }

// SideBranch is the branch's name, or "" if it is the default one.
func (o Origin) SideBranch() string {
	if o.OnTrunk {
		return ""
	}
	return o.Branch
}

// IsUsualTrunk reports whether a branch has one of the names that a default branch usually has.
func IsUsualTrunk(branch string) bool {
	return slices.Contains([]string{"main", "master", "trunk", "develop"}, branch)
}

// Origin tells what the work tree has checked out. On a branch with a usual name for the default, it starts no process.
func (t Tracker) Origin(ctx context.Context) (Origin, error) {
	origin := Origin{Clone: t.Clone, Worktree: t.Worktree, Branch: t.Repo.WorkingBranch(ctx)}
	if IsUsualTrunk(origin.Branch) {
		origin.OnTrunk = true
		return origin, nil
	}
	refs, err := readRefs(ctx, t.Repo)
	if err != nil {
		return origin, err
	}

	switch {
	case len(refs.trunk) == 0 || refs.trunkNames[origin.Branch]:
		origin.OnTrunk = true
	case origin.Branch != "":
		origin.Commit = refs.local[origin.Branch]
	default:
		origin.Commit, err = t.Repo.Head(ctx)
	}
	return origin, err
}

// Tie ties a row to the side branch that it is written on. The next Refresh gives it its standing.
func Tie(tx *store.Tx, table Table, id string, origin Origin) error {
	return startTie(tx, origin, &tie{Table: table, id: id})
}

// TieToCommit ties a finished task to a commit, on whichever branch that is.
func TieToCommit(tx *store.Tx, id string, origin Origin) error {
	return startTie(tx, origin, &tie{Table: Tasks, id: id, Left: true})
}

func startTie(tx *store.Tx, origin Origin, t *tie) error {
	if err := tx.Exec("DELETE FROM ties WHERE entity = ?", t.id); err != nil {
		return err
	}
	t.Own = true
	t.Worktree = origin.Worktree
	t.Branch = origin.Branch
	t.Tip = origin.Commit
	t.SeenAt = int64(store.Now())
	return t.save(tx, origin.Clone)
}

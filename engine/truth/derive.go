package truth

import (
	"context"
	"slices"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/git"
	"mesh/engine/internal/store"
)

// deriveDue finds anchors for the due memories that came without: from an older Mesh, an import, or a writer
// outside the repository. It looks at the code as it was when each was written.
func (p *pass) deriveDue(ctx context.Context) error {
	ids, err := p.dueIDs()
	if err != nil {
		return err
	}
	var past *timeline
	for _, batch := range growingBatches(ids) {
		rows, err := p.rows("AND memory IN (SELECT value FROM json_each(?)) ORDER BY num DESC", store.List(batch))
		if err != nil {
			return err
		}
		rows = slices.DeleteFunc(rows, func(r *row) bool { return r.anchored })
		if len(rows) > 0 && past == nil {
			past, err = readTimeline(ctx, p.Repo)
			if err != nil {
				return err
			}
		}
		groups, err := p.groupByCommits(ctx, rows, past)
		if err != nil {
			return err
		}
		for _, group := range groups {
			if err := p.derive(ctx, group); err != nil {
				return err
			}
		}
	}
	return nil
}

// growingBatches starts small, since a batch that time runs out on is lost, and every call must get further than the last.
func growingBatches(ids []string) (batches [][]string) {
	const smallest, largest = 25, 1000
	for size := smallest; len(ids) > 0; size = min(2*size, largest) {
		n := min(size, len(ids))
		batches = append(batches, ids[:n])
		ids = ids[n:]
	}
	return batches
}

// group is some memories that may have been written at the same commits.
type group struct {
	commits []string // the likeliest first
	rows    []*row
}

func (p *pass) groupByCommits(ctx context.Context, rows []*row, past *timeline) (groups []*group, err error) {
	for _, r := range rows {
		commits := past.around(r.confirmedAt.Local())
		recorded, err := store.Value[string](p.DB, "SELECT sha FROM memory_commits WHERE memory = ?", r.memory)
		if err != nil {
			return nil, err
		}
		if recorded != "" && past.has(ctx, recorded) {
			commits = []string{recorded, past.after(recorded)}
		}

		i := slices.IndexFunc(groups, func(g *group) bool { return slices.Equal(g.commits, commits) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, &group{commits: commits})
		}
		groups[i].rows = append(groups[i].rows, r)
	}
	return groups, nil
}

// derive gives each memory the anchors of the commit that bears it out best, since it may have been learned on uncommitted work.
func (p *pass) derive(ctx context.Context, g *group) error {
	facts := make([]anchor.Fact, len(g.rows))
	for i, r := range g.rows {
		facts[i] = r.Fact
	}
	best := make([]anchor.Found, len(facts))
	for n, commit := range g.commits {
		found, err := anchor.Find(anchor.NewTree(ctx, p.Repo, commit, &p.Cache.Cache), facts...)
		if err != nil {
			return err
		}
		for i := range found {
			if n == 0 || found[i].Set.Support() > best[i].Set.Support() {
				best[i] = found[i]
			}
		}
	}

	return p.DB.WriteUnsynced(writeWait, func(tx *store.Tx) error {
		for i, r := range g.rows {
			set := best[i].Set
			set.At = r.confirmedAt.Local().Unix()
			const put = "UPDATE verdicts SET anchors = ? WHERE worktree = ? AND memory = ?"
			if err := tx.Exec(put, store.Derived(set.Encode()), p.Worktree, r.memory); err != nil {
				return err
			}
		}
		return nil
	})
}

// timeline is which commit was checked out when, oldest first.
type timeline struct {
	repo   *git.Repo
	points []point
	known  map[string]bool // whether the repository has a commit
}

type point struct {
	sha  string
	from int64 // in Unix seconds
}

// readTimeline goes by HEAD's reflog, and before that began, by the dates of the commits.
func readTimeline(ctx context.Context, repo *git.Repo) (*timeline, error) {
	const longest = 20_000
	moves, err := repo.Reflog(ctx, "HEAD", longest)
	if err != nil {
		return nil, err
	}
	line, err := repo.MainLine(ctx, longest)
	if err != nil {
		return nil, err
	}

	t := &timeline{repo: repo, known: map[string]bool{}}
	for _, commit := range slices.Backward(line) {
		if len(moves) == 0 || commit.Time.Unix() < moves[len(moves)-1].Unix() {
			t.add(commit.SHA, commit.Time.Unix())
		}
	}
	for _, move := range slices.Backward(moves) {
		t.add(move.SHA, move.Unix())
	}
	return t, nil
}

func (t *timeline) add(sha string, from int64) {
	t.known[sha] = true
	if len(t.points) == 0 || t.points[len(t.points)-1].sha != sha {
		t.points = append(t.points, point{sha, from})
	}
}

func (t *timeline) has(ctx context.Context, sha string) bool {
	if _, asked := t.known[sha]; !asked {
		t.known[sha] = t.repo.HasCommit(ctx, sha)
	}
	return t.known[sha]
}

// around lists the commit that was checked out at a time, any others of that second, and what came next.
func (t *timeline) around(at time.Time) (commits []string) {
	const most = 5
	first := 0
	for i, p := range t.points {
		if p.from < at.Unix() {
			first = i
		}
	}
	for _, p := range t.points[first:] {
		commits = append(commits, p.sha)
		if p.from > at.Unix() || len(commits) == most {
			return commits
		}
	}
	return append(commits, git.WorkTree)
}

// after is what was checked out next, which for the latest commit is the work tree.
func (t *timeline) after(sha string) string {
	i := slices.IndexFunc(t.points, func(p point) bool { return p.sha == sha })
	if i < 0 || i+1 == len(t.points) {
		return git.WorkTree
	}
	return t.points[i+1].sha
}

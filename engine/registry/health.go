package registry

import (
	"maps"
	"strings"
	"time"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Health is the last word from something that runs unattended, such as a hook or a sidecar job.
type Health struct {
	Subject   string     `json:"subject"`
	OKAt      store.Time `json:"ok_at,omitzero"`
	Problem   string     `json:"problem,omitempty"` // one line with its fix; empty once it works again
	ProblemAt store.Time `json:"problem_at,omitzero"`
}

const maxProblem = 300

// Health lists what is known about a clone, by subject.
func (r *Registry) Health(clone string) ([]Health, error) {
	return store.All(r.db, func(row store.Row) (h Health, err error) {
		err = row.Scan(&h.Subject, &h.OKAt, store.Text(&h.Problem), &h.ProblemAt)
		return h, err
	}, "SELECT subject, ok_at, problem, problem_at FROM health WHERE clone = ? ORDER BY subject", clone)
}

// Record notes that subject just worked, or why it did not.
func (r *Registry) Record(clone, subject string, failure error) error {
	if failure != nil {
		return r.db.Write(func(tx *store.Tx) error { return recordProblem(tx, clone, subject, failure.Error()) })
	}
	// Hooks call this on every run, and "a minute ago" is as good as "now".
	now := store.Now()
	fresh, err := store.Value[bool](r.db, "SELECT problem_at = 0 AND ok_at BETWEEN ? AND ? FROM health WHERE clone = ? AND subject = ?",
		now.Add(-time.Minute), now, clone, subject)
	if err != nil || fresh {
		return err
	}
	return r.db.WriteUnsynced(time.Second, func(tx *store.Tx) error {
		return tx.Exec("REPLACE INTO health (clone, subject, ok_at) VALUES (?, ?, ?)", clone, subject, now)
	})
}

// ReplaceProblems makes problems, by subject, the only entries whose subject starts with prefix.
// It suits a job that surveys many things at once, and writes only if something changed.
func (r *Registry) ReplaceProblems(clone, prefix string, problems map[string]string) error {
	known, err := r.Health(clone)
	if err != nil {
		return err
	}
	before := map[string]string{}
	for _, h := range known {
		if subject, ok := strings.CutPrefix(h.Subject, prefix); ok {
			before[subject] = h.Problem
		}
	}
	if maps.EqualFunc(before, problems, func(old, problem string) bool { return old == problemLine(problem).String() }) {
		return nil
	}
	return r.db.Write(func(tx *store.Tx) error {
		err := tx.Exec("DELETE FROM health WHERE clone = ?1 AND substr(subject, 1, length(?2)) = ?2", clone, prefix)
		if err != nil {
			return err
		}
		for subject, problem := range problems {
			if err := recordProblem(tx, clone, prefix+subject, problem); err != nil {
				return err
			}
		}
		return nil
	})
}

func recordProblem(tx *store.Tx, clone, subject, problem string) error {
	return tx.Exec(`INSERT INTO health (clone, subject, problem, problem_at) VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET problem = excluded.problem, problem_at = excluded.problem_at`,
		clone, subject, problemLine(problem), store.Now())
}

func problemLine(problem string) guard.Text { return guard.Bounded(guard.OneLine(problem), maxProblem) }

package memory

import (
	"context"
	"sync"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// gaps asks each repeated question again. One that only a hidden memory answers is
// no gap either, and showing it could tell an agent what that memory is about.
func (s *Store) gaps(ctx context.Context, c caller.Caller) ([]Gap, error) {
	asked, err := store.All(s.db, func(row store.Row) (g Gap, err error) {
		err = row.Scan(store.Text(&g.Query), &g.Asks)
		return g, err
	}, "SELECT query, asks FROM gaps WHERE asks > 1 ORDER BY asks DESC, asked_at DESC LIMIT ?", 3*perPattern)
	c.IncludePrivate, c.Reviewing = true, true
	open := []Gap{}
	for i := 0; i < len(asked) && len(open) < perPattern && err == nil; i++ {
		var answered bool
		if answered, err = s.answers(ctx, c, asked[i].Query); !answered {
			open = append(open, asked[i])
		}
	}
	return open, err
}

// gapCache spares a process that keeps showing the gaps a search for each, until an event or a vector is added.
type gapCache struct {
	mu       sync.Mutex
	state    string
	answered map[int64]bool // by fingerprint
}

func (s *Store) answers(ctx context.Context, c caller.Caller, query string) (bool, error) {
	cache, key := &s.gapCache, fingerprint(s.db, query)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	state, err := store.Value[string](s.db, "SELECT format('%d %d', (SELECT max(rowid) FROM events), (SELECT max(seq) FROM vector_chunks))")
	if err != nil {
		return false, err
	}
	if state != cache.state {
		cache.state, cache.answered = state, map[int64]bool{}
	}
	if answered, known := cache.answered[key]; known {
		return answered, nil
	}
	answer, err := Recall(ctx, c, Query{Query: query}, Source{Store: s})
	if err == nil && len(answer.Warnings) == 0 { // the model may be back next time
		cache.answered[key] = len(answer.Results) > 0
	}
	return len(answer.Results) > 0, err
}

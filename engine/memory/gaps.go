package memory

import (
	"context"
	"sync"

	"mesh/engine/caller"
	"mesh/engine/embed"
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

// gapCache spares a process that keeps showing the gaps a search for each, until an event or a vector is added, and the model for good.
type gapCache struct {
	mu    sync.Mutex
	known map[int64]gapVerdict // by fingerprint
}

type gapVerdict struct {
	meaning  embed.Pending
	state    string // of the store, when it was reached
	answered bool
}

func (s *Store) answers(ctx context.Context, c caller.Caller, query string) (bool, error) {
	cache, key := &s.gapCache, fingerprint(s.db, query)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	state, err := store.Value[string](s.db, "SELECT format('%d %d', (SELECT max(rowid) FROM events), (SELECT max(seq) FROM vector_chunks))")
	last := cache.known[key]
	if err != nil || last.state == state {
		return last.answered, err
	}
	if last.meaning == nil {
		last.meaning = s.embedder.Begin(ctx, query)
	}
	answer, err := Recall(ctx, c, Query{Query: query, Meaning: last.meaning}, Source{Store: s})
	if cache.known == nil || len(cache.known) > maxGaps {
		cache.known = map[int64]gapVerdict{}
	}
	if err == nil && len(answer.Warnings) == 0 { // the model may be back next time
		cache.known[key] = gapVerdict{last.meaning, state, len(answer.Results) > 0}
	}
	return len(answer.Results) > 0, err
}

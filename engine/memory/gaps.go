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
	const tried = 3 * perPattern
	asked, err := store.All(s.db, scanGap, "SELECT query, asks FROM gaps WHERE asks > 1 ORDER BY asks DESC, asked_at DESC LIMIT ?", tried)
	if err != nil {
		return nil, err
	}

	c.IncludePrivate = true
	c.Reviewing = true
	open := []Gap{}
	for _, gap := range asked {
		answered, err := s.answers(ctx, c, gap.Query)
		if err != nil {
			return nil, err
		}
		if !answered {
			open = append(open, gap)
		}
		if len(open) == perPattern {
			break
		}
	}
	return open, nil
}

func scanGap(row store.Row) (g Gap, err error) {
	err = row.Scan(store.Text(&g.Query), &g.Asks)
	return g, err
}

// gapCache is for a process that keeps showing the gaps. It embeds each question
// once, and searches for it again only after an event or a vector is added.
type gapCache struct {
	mu    sync.Mutex
	known map[int64]gapVerdict // by fingerprint
}

type gapVerdict struct {
	meaning  embed.Pending
	model    string // that gave the meaning
	state    string // the store's state when this was worked out
	answered bool
}

// answers reports whether any memory answers a question.
func (s *Store) answers(ctx context.Context, c caller.Caller, query string) (bool, error) {
	cache := &s.gapCache
	cache.mu.Lock()
	defer cache.mu.Unlock()

	state, err := store.Value[string](s.db, "SELECT format('%d %d', (SELECT max(rowid) FROM events), (SELECT max(seq) FROM vector_chunks))")
	if err != nil {
		return false, err
	}
	model := s.embedder.ID()
	key := fingerprint(s.db, query)
	last := cache.known[key]
	if last.state == state && last.model == model {
		return last.answered, nil
	}

	meaning := last.meaning
	if meaning == nil || last.model != model {
		meaning = beginQuery(ctx, s.embedder, query)
	}
	answer, err := Recall(ctx, c, Query{Query: query, Meaning: meaning}, Source{Store: s})
	if err != nil {
		return false, err
	}
	answered := len(answer.Results) > 0

	if cache.known == nil || len(cache.known) > maxGaps {
		cache.known = map[int64]gapVerdict{}
	}
	if len(answer.Warnings) == 0 { // a verdict without the model is not kept, since it may be back next time
		cache.known[key] = gapVerdict{meaning: meaning, model: model, state: state, answered: answered}
	}
	return answered, nil
}

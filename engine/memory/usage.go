package memory

import (
	"slices"
	"strings"
	"sync"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// bestEffort is how long a reader waits to write something that can be lost or done later.
const bestEffort = 20 * time.Millisecond

const (
	maxGaps      = 200
	maxGapLength = 200
)

// usageLog gathers what recalls found, so that no read waits for a write.
type usageLog struct {
	mu   sync.Mutex
	uses map[string]int // by memory id
	gaps []string
}

// NoteAnswer remembers which memories answered a query, or that none did, until the next FlushUsage.
func (s *Store) NoteAnswer(c caller.Caller, q Query, answer Recalled) {
	u := &s.usage
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.uses == nil {
		u.uses = map[string]int{}
	}
	for _, hit := range answer.Results {
		u.uses[hit.ID]++
	}

	isGap := len(answer.Results) == 0 && !q.IsFiltered() && !c.IncludePrivate
	if isGap && len(q.Query) <= maxGapLength && len(u.gaps) < maxGaps {
		u.gaps = append(u.gaps, q.Query)
	}
}

// take empties the log.
func (u *usageLog) take() (uses map[string]int, gaps []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	uses = u.uses
	gaps = u.gaps
	u.uses = nil
	u.gaps = nil
	return uses, gaps
}

func (u *usageLog) dropGaps(matches func(question string) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.gaps = slices.DeleteFunc(u.gaps, matches)
}

// FlushUsage writes what NoteAnswer gathered. If the store is busy, that is lost.
func (s *Store) FlushUsage() error {
	uses, gaps := s.usage.take()
	if len(uses)+len(gaps) == 0 {
		return nil
	}
	return s.db.WriteUnsynced(bestEffort, func(tx *store.Tx) error {
		for id, count := range uses {
			if err := countUse(tx, id, count); err != nil {
				return err
			}
		}
		return countGaps(tx, gaps)
	})
}

// countGaps counts unanswered questions. The text of one is kept only from its second asking.
func countGaps(tx *store.Tx, questions []string) error {
	if len(questions) == 0 {
		return nil
	}
	for _, question := range questions {
		text := guard.Bounded(question, maxGapLength)
		if len(text.Secrets()) > 0 || text.GivesOrders() {
			continue
		}
		err := tx.Exec(`INSERT INTO gaps VALUES (?1, NULL, 1, ?3)
			ON CONFLICT DO UPDATE SET query = ?2, asks = asks + 1, asked_at = ?3`, gapKey(tx, question), text, store.Now())
		if err != nil {
			return err
		}
	}
	return tx.Exec(`DELETE FROM gaps WHERE fingerprint IN
		(SELECT fingerprint FROM gaps ORDER BY asks > 1 DESC, asked_at DESC LIMIT -1 OFFSET ?)`, maxGaps)
}

func gapKey(r store.Reader, question string) int64 {
	return fingerprint(r, strings.TrimRight(question, "? "))
}

func countUse(tx *store.Tx, id string, count int) error {
	m, found, err := stored(tx, id)
	if err != nil || !found {
		return err
	}
	m.uses += count
	return tx.Exec("UPDATE memories SET uses = ?, warmth = ? WHERE num = ?", m.uses, m.warmth(), m.num)
}

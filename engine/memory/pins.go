package memory

import (
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/truth"
)

// Obstacle is why a brief may not have a pinned memory.
type Obstacle string

const (
	NoRoom      Obstacle = "no room"
	IsPrivate   Obstacle = "private"
	IsStale     Obstacle = "stale"
	IsElsewhere Obstacle = "on another branch"
)

// Pins gives, for each pinned memory that c may read, what would keep it out of a brief. For most that is only a lack of room.
func (s *Store) Pins(c caller.Caller) (map[string]Obstacle, error) {
	pins := map[string]Obstacle{}
	scan := func(row store.Row) error {
		var id string
		var isPrivate, isStale, hasLanded bool
		if err := row.Scan(&id, &isPrivate, &isStale, &hasLanded); err != nil {
			return err
		}
		switch {
		case isPrivate:
			pins[id] = IsPrivate
		case isStale:
			pins[id] = IsStale
		case !hasLanded:
			pins[id] = IsElsewhere
		default:
			pins[id] = NoRoom
		}
		return nil
	}
	query := "SELECT id, private, confidence < ? OR " + truth.IsStale + ", " + landed(c) + " FROM memories WHERE standing = ? AND " + current(c)
	return pins, store.Each(s.db, scan, query, staleBelow, c.Worktree, pinned)
}

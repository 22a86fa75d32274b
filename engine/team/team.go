package team

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
)

// Team is one namespace's side of a shared log.
type Team struct {
	db       *store.DB
	memories *memory.Store
	dir      string // the store's
	tables   map[string]table
	erased   bool // some text, during this sync
}

// New returns the team of the store in dir, whether or not it has joined one.
func New(db *store.DB, memories *memory.Store, dir string) *Team {
	return &Team{db: db, memories: memories, dir: dir, tables: tables()}
}

// Status is how a namespace stands with its team.
type Status struct {
	Joined   bool       `json:"joined"`
	Remote   string     `json:"remote,omitempty"`
	Member   string     `json:"member,omitempty"`
	Replica  string     `json:"replica,omitempty"`
	Auto     bool       `json:"auto,omitempty"`
	SyncedAt store.Time `json:"synced_at,omitzero"`
	Changed  int        `json:"changed_since,omitempty"` // memories and tasks, since the last sync
	Damaged  int        `json:"damaged_batches,omitempty"`

	writer, home string
}

// ErrNotJoined means that the namespace is not shared.
var ErrNotJoined = errors.New("this namespace is not shared: run `mesh team join REMOTE`")

// Status needs no network.
func (t *Team) Status() (s Status, err error) {
	err = store.Each(t.db, func(row store.Row) error {
		return row.Scan(&s.Joined, store.Text(&s.Remote), &s.Member, &s.Replica, &s.Auto, &s.SyncedAt, &s.writer, &s.home, &s.Changed, &s.Damaged)
	}, `SELECT joined, remote, member, id, auto, synced_at, writer, home,
		(SELECT count(DISTINCT entity) FROM events INDEXED BY events_by_clock WHERE clock > staged AND shareable AND entity_table IN ('memories', 'items')),
		(SELECT count(*) FROM team_batches WHERE damaged) FROM team, replica`)
	return s, err
}

func (t *Team) archiveDir() string { return filepath.Join(t.dir, "team.git") }

// exclusively keeps two syncs of one store apart.
func (t *Team) exclusively(ctx context.Context, work func() error) error {
	lock := flock.New(filepath.Join(t.dir, "team.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(work(), lock.Unlock())
}

// Has reports whether the team's log holds text of a memory, given the start of its id.
func (t *Team) Has(prefix string) (bool, error) {
	id, err := t.resolve(prefix)
	return id != "", err
}

func (t *Team) resolve(prefix string) (string, error) {
	const shortest = 8 // as for forget
	return store.Resolve(t.db, "(SELECT entity AS id FROM team_entities, team)", prefix, shortest)
}

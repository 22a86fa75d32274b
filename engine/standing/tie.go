package standing

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"mesh/engine/caller"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// keepLanded is how long a landing can still be undone, by resetting the default branch.
const keepLanded = 30 * 24 * time.Hour

// tie is what one clone knows of the work that a row belongs to. Its exported fields are stored, and its times are Unix milliseconds.
type tie struct {
	Table Table
	Own   bool `json:",omitempty"` // the row was written in this clone, which therefore speaks for it

	// Where the work was last seen.
	Worktree string `json:",omitempty"`
	Branch   string `json:",omitempty"`
	Tip      string `json:",omitempty"`
	SeenAt   int64  `json:",omitempty"`
	Left     bool   `json:",omitempty"` // that branch, or detached HEAD, is no more

	// The work: as it first was after the row was written, as it last was, and what was uncommitted then.
	First, Latest, Draft work `json:",omitzero"`

	Found    []mark `json:",omitempty"` // those of their marks that the default branch has
	Examined bool   `json:",omitempty"` // the work has been read
	Searched bool   `json:",omitempty"` // Found is complete up to the clone's last look
	Unsure   bool   `json:",omitempty"` // git could not tell something, so the work is never called abandoned
	Bears    bool   `json:",omitempty"` // the row has to do with the work
	LandedAt int64  `json:",omitempty"`

	// What the row was last known to hold.
	Told   Standing `json:",omitempty"`
	Shared string   `json:",omitempty"`

	id     string
	row    row
	stored string // the state as it was read
	holder holder
	over   bool // there is no more to follow
}

// row is what a tie needs of its memory or task.
type row struct {
	table     Table
	landing   Standing
	work      string
	shareable bool
}

func (t *tie) works() []work { return []work{t.First, t.Latest, t.Draft} }

// commits lists the commits that the work was seen at.
func (t *tie) commits() []string {
	return slices.DeleteFunc([]string{t.First.Commit, t.Latest.Commit}, func(sha string) bool { return sha == "" })
}

func (t *tie) marks() []mark { return slices.Concat(t.First.all(), t.Latest.all(), t.Draft.all()) }

func (t *tie) hasLanded() bool { return t.LandedAt != 0 }

func (t *tie) save(tx *store.Tx, clone string) error {
	state, err := json.Marshal(t)
	if err != nil {
		return fmt.Errorf("encoding the tie of %s: %w", t.id, err)
	}
	if string(state) == t.stored {
		return nil
	}
	return tx.Exec("REPLACE INTO ties VALUES (?, ?, ?)", t.id, clone, store.Derived(state))
}

// loadTies reads a clone's ties, and makes one for each row that has a standing from elsewhere.
func loadTies(r store.Reader, clone string) ([]*tie, error) {
	var ties []*tie
	for _, table := range []Table{Memories, Tasks} {
		scan := func(result store.Row) (*tie, error) {
			t := &tie{row: row{table: table}}
			err := result.Scan(&t.id, &t.row.landing, &t.row.work, &t.row.shareable, store.Text(&t.stored))
			if err != nil {
				return nil, err
			}
			return t, t.restore()
		}
		query := `SELECT id, landing, work, NOT (private OR quarantined), (SELECT state FROM ties WHERE entity = id AND clone = ?1)
			FROM ` + string(table) + ` WHERE id IN (SELECT entity FROM ties WHERE clone = ?1
				UNION ALL SELECT id FROM ` + string(table) + ` WHERE landing != '')`
		more, err := store.All(r, scan, query, clone)
		if err != nil {
			return nil, fmt.Errorf("reading the ties to side branches: %w", err)
		}
		ties = append(ties, more...)
	}
	return ties, nil
}

// restore decodes the stored state. If someone else has since changed the row's standing, theirs counts.
func (t *tie) restore() error {
	if t.stored != "" {
		if err := json.Unmarshal([]byte(t.stored), t); err != nil {
			return err
		}
	}
	isNew := t.Own && !t.Examined
	isAsLeft := t.stored != "" && t.Told == t.row.landing && t.Shared == t.row.work
	if !isNew && !isAsLeft {
		*t = tie{Table: t.row.table, Told: t.row.landing, Shared: t.row.work, id: t.id, row: t.row, stored: t.stored}
		t.First, t.Latest = parseShared(t.row.work)
	}

	isOld := t.hasLanded() && store.Now().Sub(store.Time(t.LandedAt)) > keepLanded
	t.over = (t.Own && isOld) || (!t.Own && t.row.landing == None)
	return nil
}

// Describe says what Mesh saw, for a type of event that records a verdict. For any other it is "".
func Describe(eventType string) string {
	return map[string]string{
		"unmerged":  "saw that its work is not merged yet",
		"pushed":    "saw that its work was pushed",
		"landed":    "saw its work land",
		"abandoned": "saw its branch go without landing",
		"untied":    "parted it from its branch",
	}[eventType]
}

// tell writes a verdict in the row, with what teammates may know of the work.
func (t *tie) tell(tx *store.Tx, verdict Standing, shared string) error {
	t.Told = verdict
	t.Shared = shared
	change := &store.Change{
		Table: string(t.Table), ID: t.id, Type: "pushed", By: caller.Caller{Agent: "mesh"}, At: store.Now(), Shareable: t.row.shareable,
	}
	change.SetIfChanged("landing", t.row.landing, verdict)
	change.SetIfChanged("work", t.row.work, shared)
	switch {
	case change.Empty():
		return nil
	case verdict == t.row.landing:
	case verdict != None:
		change.Type = string(verdict)
	case t.hasLanded():
		change.Type = "landed"
		if t.Table == Memories { // it is now everyone's, so it needs no label
			change.Text("branch", guard.Text{})
		}
	default:
		change.Type = "untied"
	}
	return tx.Update(change)
}

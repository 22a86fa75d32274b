// Package task is the ledger: tasks and goals, their history, and the commits that prove them.
package task

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
)

// Ledger is one namespace's tasks, as seen from one work tree.
type Ledger struct {
	db       *store.DB
	clone    string
	worktree string
}

// NewLedger returns the ledger in db. Outside a project, clone and worktree are empty.
func NewLedger(db *store.DB, clone, worktree string) *Ledger { return &Ledger{db, clone, worktree} }

// Kind tells tasks from the goals that group them.
type Kind string

const (
	Task Kind = "task"
	Goal Kind = "goal"
)

// Choices lists the kinds.
func (Kind) Choices() []Kind { return []Kind{Task, Goal} }

// Priority is how urgent an item is.
type Priority string

// Medium is the default Priority.
const Medium Priority = "medium"

// Choices lists the priorities.
func (Priority) Choices() []Priority { return []Priority{"low", Medium, "high", "critical"} }

// Status is where an item stands.
type Status string

const (
	Todo       Status = "todo"
	InProgress Status = "in_progress"
	Blocked    Status = "blocked"
	Done       Status = "done"
	Cancelled  Status = "cancelled"
	Reopened   Status = "reopened" // only asked for: the item is then Todo
)

// Choices lists the statuses that an update may ask for.
func (Status) Choices() []Status {
	return []Status{Todo, InProgress, Blocked, Done, Cancelled, Reopened}
}

// Closed reports whether the status is final, short of reopening.
func (s Status) Closed() bool { return s == Done || s == Cancelled }

// Item is a task or a goal.
type Item struct {
	ID          string     `json:"id"`
	ShortID     string     `json:"short_id"`
	Kind        Kind       `json:"kind"`
	ParentID    string     `json:"parent_id,omitempty"`
	Title       string     `json:"title"`
	Description string     `json:"description,omitempty"`
	Status      Status     `json:"status"`
	Priority    Priority   `json:"priority"`
	Tags        []string   `json:"tags,omitempty"`
	Note        string     `json:"note,omitempty"`
	CreatedBy   string     `json:"created_by"`
	CreatedAt   store.Time `json:"created_at"`
	StartedAt   store.Time `json:"started_at,omitzero"`
	ClaimedBy   string     `json:"claimed_by,omitempty"`
	StartedBy   string     `json:"started_by,omitempty"` // in place of ClaimedBy, once the claim has lapsed
	DependsOn   []string   `json:"depends_on,omitempty"`
	WaitingFor  []string   `json:"waiting_for,omitempty"` // those of them that are still open
	Progress    Progress   `json:"progress,omitzero"`
	CompletedAt store.Time `json:"completed_at,omitzero"`
	CompletedBy string     `json:"completed_by,omitempty"`
	Summary     string     `json:"summary,omitempty"`
	Evidence    []string   `json:"evidence,omitempty"`
	store.Privacy
	Commits []Commit `json:"commits,omitempty"`
}

// Progress counts an item's children, but for the cancelled.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

const selectItem = `SELECT id, kind || '-' || short, kind, parent_id, title, description, status, priority, tags, note, author, created_at,
	items.started_at, ifnull(agent, ''), ifnull(seen_at, 0), completed_at, completed_by, summary, evidence, private, quarantined
	FROM items LEFT JOIN (SELECT item, agent, seen_at FROM spans WHERE +ended_at IS NULL) ON status = 'in_progress' AND item = id `

func scanItem(row store.Row) (i Item, err error) {
	var seen store.Time
	err = row.Scan(&i.ID, &i.ShortID, &i.Kind, &i.ParentID, store.Text(&i.Title), store.Text(&i.Description), &i.Status, &i.Priority,
		store.Lines(&i.Tags), store.Text(&i.Note), &i.CreatedBy, &i.CreatedAt, &i.StartedAt, &i.StartedBy, &seen,
		&i.CompletedAt, &i.CompletedBy, store.Text(&i.Summary), store.Lines(&i.Evidence), &i.LocalOnly, &i.Quarantined)
	if leaseRuns(seen) {
		i.ClaimedBy, i.StartedBy = i.StartedBy, ""
	}
	return i, err
}

// Labels says in a few words each what is unusual about an open item.
func (i Item) Labels() (labels []string) {
	for _, label := range []struct {
		applies bool
		text    string
	}{
		{i.Priority != Medium, string(i.Priority)},
		{i.Kind == Goal && i.Status == Blocked, "blocked"},
		{i.Progress.Total > 0, fmt.Sprintf("%d/%d done", i.Progress.Done, i.Progress.Total)},
		{i.ClaimedBy != "", "claimed by " + i.ClaimedBy},
		{i.StartedBy != "", "started by " + i.StartedBy + ", free to pick up"},
		{len(i.WaitingFor) > 0, "waits for " + strings.Join(i.WaitingFor, " and ")},
	} {
		if label.applies {
			labels = append(labels, label.text)
		}
	}
	return labels
}

// Withheld stands in for text that the reader may not see.
const Withheld = "(withheld)"

// shownTo blanks whatever c may not read, for replies about an item that c named by id.
func (i Item) shownTo(c caller.Caller) Item {
	if !i.Shows(c) {
		i.Title, i.Description, i.Note, i.Summary, i.Tags, i.Evidence, i.Commits = Withheld, "", "", "", nil, nil, nil
	}
	return i
}

// ErrNotFound is wrapped by the error for a name that fits no item.
var ErrNotFound = errors.New("no task or goal is called")

// find takes a short name such as task-3, or else the start of an id.
func find(r store.Reader, name string) (Item, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	kind, number, _ := strings.Cut(name, "-")
	where, args := "WHERE kind = ? AND short = ?", []any{kind, number}
	if _, err := strconv.Atoi(number); err != nil {
		if len(name) < store.MinPrefix {
			return Item{}, fmt.Errorf("%w %q: give a name such as task-3, or %d or more characters of an id", ErrNotFound, name, store.MinPrefix)
		}
		id, err := store.Resolve(r, "items", name, store.MinPrefix)
		if err != nil {
			return Item{}, err
		}
		where, args = "WHERE id = ?", []any{id}
	}
	item, found, err := store.First(r, scanItem, selectItem+where, args...)
	if err == nil && !found {
		err = fmt.Errorf("%w %.40q here; the task list has their names", ErrNotFound, name)
	}
	return item, err
}

// pairID is the id of a row that joins two things, so that every machine makes the same one.
func pairID(a, b string) string { return store.IDOf(a + b) }

func (i Item) change(c caller.Caller, what string) *store.Change {
	return &store.Change{Table: "items", ID: i.ID, Type: what, By: c, At: store.Now(), Shareable: i.Shareable()}
}

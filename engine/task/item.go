package task

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
)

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
	EditedBy    string     `json:"edited_by,omitempty"` // a teammate's agent that has changed its words
	CreatedAt   store.Time `json:"created_at"`
	StartedAt   store.Time `json:"started_at,omitzero"`
	ClaimedBy   string     `json:"claimed_by,omitempty"`
	StartedBy   string     `json:"started_by,omitempty"` // in place of ClaimedBy, once the claim has lapsed
	TakenBy     string     `json:"taken_by,omitempty"`   // in place of either, if it was started on another machine
	TakenAt     store.Time `json:"taken_at,omitzero"`    // when whoever has it now started
	DependsOn   []string   `json:"depends_on,omitempty"`
	WaitingFor  []string   `json:"waiting_for,omitempty"` // those of them that are still open
	Progress    Progress   `json:"progress,omitzero"`
	CompletedAt store.Time `json:"completed_at,omitzero"`
	CompletedBy string     `json:"completed_by,omitempty"`
	Summary     string     `json:"summary,omitempty"`
	Evidence    []string   `json:"evidence,omitempty"`

	Standing standing.Standing `json:"standing,omitempty"` // of a finished task's work, if the reader lacks it

	store.Privacy
	Commits []Commit `json:"commits,omitempty"`
}

// Progress counts an item's children, but for the cancelled.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

const selectItem = `SELECT id, kind || '-' || short, kind, parent_id, title, description, status, priority, tags, note, author, created_at,
	items.started_at, ifnull(agent, ''), ifnull(seen_at, 0), completed_at, completed_by, summary, evidence, private, quarantined, edited_by,
	ifnull(claimed_at, 0), iif(status = 'in_progress', ifnull((SELECT events.author ` + lastStart + `), ''), ''),
	iif(status = 'in_progress', ifnull((SELECT events.at ` + lastStart + `), 0), 0)
	FROM items LEFT JOIN (SELECT item, agent, seen_at, started_at AS claimed_at FROM spans WHERE +ended_at IS NULL)
	ON status = 'in_progress' AND item = id `

// lastStart finds the event by which an item was last started. Claims stay on their machine, but that event travels.
const lastStart = "FROM events WHERE entity = items.id AND events.type = 'started' ORDER BY clock DESC, events.id DESC LIMIT 1"

func scanItem(row store.Row) (i Item, err error) {
	var seen, claimedAt store.Time
	err = row.Scan(&i.ID, &i.ShortID, &i.Kind, &i.ParentID, store.Text(&i.Title), store.Text(&i.Description), &i.Status, &i.Priority,
		store.Lines(&i.Tags), store.Text(&i.Note), &i.CreatedBy, &i.CreatedAt, &i.StartedAt, &i.StartedBy, &seen,
		&i.CompletedAt, &i.CompletedBy, store.Text(&i.Summary), store.Lines(&i.Evidence), &i.LocalOnly, &i.Quarantined, &i.EditedBy,
		&claimedAt, &i.TakenBy, &i.TakenAt)
	isTakenOver := i.TakenBy != i.StartedBy && i.TakenAt > claimedAt
	if i.StartedBy == "" || isTakenOver {
		i.StartedBy = ""
		return i, err
	}
	i.TakenBy = ""
	i.TakenAt = claimedAt
	if isLeaseValid(seen) {
		i.ClaimedBy = i.StartedBy
		i.StartedBy = ""
	}
	return i, err
}

// Byline names the teammates' agents that wrote the item's words, or is "".
func (i Item) Byline() string {
	byline := caller.Byline(i.CreatedBy, i.EditedBy)
	if i.CompletedBy == i.CreatedBy || !caller.IsTeammatesAgent(i.CompletedBy) {
		return byline
	}
	return strings.TrimPrefix(byline+", finished by "+i.CompletedBy, ", ")
}

// SignedTitle is the title with the byline.
func (i Item) SignedTitle() string { return caller.Signed(i.Title, i.Byline()) }

// Holder says who has an item that is in progress, and since when. It is "" if that is not known.
func (i Item) Holder() string {
	since := i.TakenAt.Local().Format("Jan 2 15:04")
	switch {
	case i.ClaimedBy != "":
		return "claimed by " + i.ClaimedBy + " since " + since
	case i.StartedBy != "":
		return "started by " + i.StartedBy + " on " + since + ", free to pick up"
	case i.TakenBy != "":
		return "taken by " + i.TakenBy + " since " + since
	}
	return ""
}

// Labels says in a few words each what is unusual about an item.
func (i Item) Labels() (labels []string) {
	if i.Priority != Medium {
		labels = append(labels, string(i.Priority))
	}
	if i.Kind == Goal && i.Status == Blocked {
		labels = append(labels, "blocked")
	}
	if i.Standing != standing.None {
		labels = append(labels, string(i.Standing))
	}
	if i.Progress.Total > 0 {
		labels = append(labels, fmt.Sprintf("%d/%d done", i.Progress.Done, i.Progress.Total))
	}
	if byline := i.Byline(); byline != "" {
		labels = append(labels, byline)
	}
	if holder := i.Holder(); holder != "" {
		labels = append(labels, holder)
	}
	if len(i.WaitingFor) > 0 {
		labels = append(labels, "waits for "+strings.Join(i.WaitingFor, " and "))
	}
	return labels
}

// Withheld stands in for text that the reader may not see.
const Withheld = "(withheld)"

// shownTo blanks whatever c may not read, for replies about an item that c named by id.
func (i Item) shownTo(c caller.Caller) Item {
	if i.Shows(c) {
		return i
	}
	i.Title = Withheld
	i.Description = ""
	i.Note = ""
	i.Summary = ""
	i.Tags = nil
	i.Evidence = nil
	i.Commits = nil
	return i
}

// ErrNotFound is wrapped by the error for a name that fits no item.
var ErrNotFound = errors.New("no task or goal is called")

// find returns the item with a short name such as task-3, or else with an id that starts with name.
func find(r store.Reader, name string) (Item, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	item, found, err := lookUp(r, name)
	if err != nil {
		return Item{}, err
	}
	if !found {
		return Item{}, fmt.Errorf("%w %.40q here; the task list has their names", ErrNotFound, name)
	}
	return item, nil
}

func lookUp(r store.Reader, name string) (Item, bool, error) {
	kind, number, _ := strings.Cut(name, "-")
	if _, err := strconv.Atoi(number); err == nil {
		return store.First(r, scanItem, selectItem+"WHERE kind = ? AND short = ?", kind, number)
	}
	if len(name) < store.MinPrefix {
		return Item{}, false, fmt.Errorf("%w %q: give a name such as task-3, or %d or more characters of an id",
			ErrNotFound, name, store.MinPrefix)
	}
	id, err := store.Resolve(r, "items", name, store.MinPrefix)
	if err != nil {
		return Item{}, false, err
	}
	return itemByID(r, id)
}

// pairID is the id of a row that joins two things, so that every machine makes the same one.
func pairID(a, b string) string { return store.IDOf(a + b) }

func (i Item) change(c caller.Caller, what string) *store.Change {
	return &store.Change{Table: "items", ID: i.ID, Type: what, By: c, At: store.Now(), Shareable: i.Shareable()}
}

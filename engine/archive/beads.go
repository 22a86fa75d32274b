package archive

import (
	"cmp"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// bead is a line of a beads export: an issue, or a memory with only a Value.
type bead struct {
	Kind  string `json:"_type"`
	Value string

	ID                 string
	Title              string
	Description        string
	Design             string
	Notes              string
	AcceptanceCriteria string `json:"acceptance_criteria"`
	Status             string
	Assignee           string
	Priority           word
	IssueType          string  `json:"issue_type"`
	CreatedBy          string  `json:"created_by"`
	CreatedAt          instant `json:"created_at"`
	StartedAt          instant `json:"started_at"`
	ClosedAt           instant `json:"closed_at"`
	CloseReason        string  `json:"close_reason"`
	Ephemeral          flag
	Labels             list
	Dependencies       []beadDependency
	Comments           []beadComment
}

type beadDependency struct {
	On   string `json:"depends_on_id"`
	Type string
}

type beadComment struct {
	Author    string
	Text      string
	CreatedAt instant `json:"created_at"`
}

// isLeftOut reports whether the line was deleted, is short-lived, or is no issue.
func (issue bead) isLeftOut() bool {
	isIssue := issue.Kind == "" || issue.Kind == "issue"
	return !isIssue || issue.Status == "tombstone" || bool(issue.Ephemeral)
}

// readBeadsList reads issues that are in one JSON list, and not one to a line.
func (b *Batch) readBeadsList(d *decoder) error {
	if err := b.readBeads(d.list); err != nil {
		return err
	}
	return d.end()
}

func (b *Batch) readBeads(issues records) error {
	b.Source = "a beads export"
	return each(b, issues, func(issue bead, private bool) error {
		switch {
		case issue.Kind == "memory":
			return b.addMemory(memory.Record{Content: issue.Value, Author: "beads", Privacy: store.Privacy{LocalOnly: private}})
		case issue.isLeftOut():
			b.LeftOut++
			return nil
		}
		r := issue.record(&b.omitted)
		r.LocalOnly = private
		return b.addTask(r)
	})
}

func beadID(id string) string {
	if id == "" {
		return ""
	}
	return "beads " + id
}

func beadStatus(status string, omitted *omissions) task.Status {
	switch strings.ToLower(strings.TrimSpace(status)) {
	case "", "open":
	case "in_progress", "in-progress", "hooked":
		return task.InProgress
	case "blocked", "deferred":
		return task.Blocked
	case "closed", "done":
		return task.Done
	default:
		omitted.add("statuses that Mesh does not have, and takes as todo", status)
	}
	return task.Todo
}

// beadPriority reads 1, 1.0 and "P1" alike.
func beadPriority(priority word, omitted *omissions) task.Priority {
	switch strings.TrimSuffix(strings.TrimLeft(string(priority), "Pp"), ".0") {
	case "0":
		return "critical"
	case "1":
		return "high"
	case "", "2":
	case "3", "4":
		return "low"
	default:
		omitted.add("priorities that Mesh does not have, and takes as medium", string(priority))
	}
	return task.Medium
}

// record converts an issue to a task. Its own id becomes a tag, since commits and other issues cite it.
func (issue bead) record(omitted *omissions) task.Record {
	description := joined("\n\n",
		issue.Description, labelled("Design", issue.Design), labelled("Acceptance criteria", issue.AcceptanceCriteria))
	r := task.Record{Item: task.Item{
		ID:          beadID(issue.ID),
		Title:       issue.Title,
		Description: description,
		Note:        issue.Notes,
		Tags:        append([]string{issue.ID, issue.IssueType}, issue.Labels...),
		Status:      beadStatus(issue.Status, omitted),
		Priority:    beadPriority(issue.Priority, omitted),
		CreatedBy:   cmp.Or(issue.CreatedBy, "beads"),
		CreatedAt:   store.Time(issue.CreatedAt),
		StartedAt:   store.Time(issue.StartedAt),
	}}
	if issue.IssueType == "epic" {
		r.Kind = task.Goal
	}
	if r.Status == task.Done {
		r.Summary = cmp.Or(issue.CloseReason, issue.Title)
		r.CompletedAt = store.Time(issue.ClosedAt)
		r.CompletedBy = issue.Assignee
	}

	for _, d := range issue.Dependencies {
		switch strings.ReplaceAll(d.Type, "_", "-") {
		case "parent-child":
			r.ParentID = beadID(d.On)
		case "blocks", "blocked-by":
			r.DependsOn = append(r.DependsOn, beadID(d.On))
		default:
			omitted.add("kinds of dependency that Mesh does not have", d.Type)
		}
	}
	for _, c := range issue.Comments {
		event := store.Event[task.Fields]{Author: c.Author, At: store.Time(c.CreatedAt), Fields: task.Fields{Note: c.Text}}
		r.History = append(r.History, event)
		r.Note = cmp.Or(issue.Notes, c.Text)
	}
	return r
}

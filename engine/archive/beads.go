package archive

import (
	"cmp"

	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// bead is a line of a beads export: an issue, or a memory with only a Value.
type bead struct {
	Kind                                  string `json:"_type"`
	Value                                 string
	ID, Title, Description, Design, Notes string
	AcceptanceCriteria                    string `json:"acceptance_criteria"`
	Status, Assignee                      string
	Priority                              word
	IssueType                             string  `json:"issue_type"`
	CreatedBy                             string  `json:"created_by"`
	CreatedAt                             instant `json:"created_at"`
	StartedAt                             instant `json:"started_at"`
	ClosedAt                              instant `json:"closed_at"`
	CloseReason                           string  `json:"close_reason"`
	Ephemeral                             flag
	Labels                                list
	Dependencies                          []struct {
		On   string `json:"depends_on_id"`
		Type string
	}
	Comments []struct {
		Author, Text string
		CreatedAt    instant `json:"created_at"`
	}
}

func (b *Batch) readBeads(d *decoder) error {
	b.Source = "a beads export"
	return each(b, d.lines, func(issue bead, private bool) error {
		switch {
		case issue.Kind == "memory":
			return b.addMemory(memory.Record{Content: issue.Value, Author: "beads", Privacy: store.Privacy{LocalOnly: private}})
		case issue.Status == "tombstone" || bool(issue.Ephemeral) || issue.Kind != "" && issue.Kind != "issue":
			b.LeftOut++
			return nil
		}
		for _, d := range issue.Dependencies {
			if !isOneOf(d.Type, "parent-child blocks blocked-by") {
				b.omitted.add("kinds of dependency that Mesh does not have", d.Type)
			}
		}
		r := issue.record()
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

// record keeps the issue's own id as a tag, since commits and other issues cite it.
func (issue bead) record() task.Record {
	r := task.Record{Item: task.Item{
		ID: beadID(issue.ID), Title: issue.Title, Note: issue.Notes, Tags: append([]string{issue.ID, issue.IssueType}, issue.Labels...),
		Description: joined("\n\n", issue.Description, labelled("Design", issue.Design), labelled("Acceptance criteria", issue.AcceptanceCriteria)),
		Status:      map[string]task.Status{"in_progress": task.InProgress, "hooked": task.InProgress, "blocked": task.Blocked, "deferred": task.Blocked, "closed": task.Done}[issue.Status],
		Priority:    map[word]task.Priority{"0": "critical", "1": "high", "3": "low", "4": "low"}[issue.Priority],
		CreatedBy:   cmp.Or(issue.CreatedBy, "beads"), CreatedAt: store.Time(issue.CreatedAt), StartedAt: store.Time(issue.StartedAt),
	}}
	if issue.IssueType == "epic" {
		r.Kind = task.Goal
	}
	if r.Status == task.Done {
		r.Summary, r.CompletedAt, r.CompletedBy = cmp.Or(issue.CloseReason, issue.Title), store.Time(issue.ClosedAt), issue.Assignee
	}
	for _, d := range issue.Dependencies {
		switch d.Type {
		case "parent-child":
			r.ParentID = beadID(d.On)
		case "blocks", "blocked-by":
			r.DependsOn = append(r.DependsOn, beadID(d.On))
		}
	}
	for _, c := range issue.Comments {
		r.History = append(r.History, store.Event[task.Fields]{Author: c.Author, At: store.Time(c.CreatedAt), Fields: task.Fields{Note: c.Text}})
		r.Note = cmp.Or(issue.Notes, c.Text)
	}
	return r
}

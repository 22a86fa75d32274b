package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/markdown"
	"mesh/engine/task"
)

// lately is how far back finished tasks are listed, unless the agent has been away for longer.
const lately = 48 * time.Hour

// taskList describes a section that lists the ledger's items of one kind and status.
type taskList struct {
	heading string
	kind    task.Kind
	status  task.Selection
	share   int
}

// openWork is the work that comes before the facts.
func (b *builder) openWork() ([]*section, error) {
	lists := []taskList{
		{heading: "In progress", kind: task.Task, status: "in_progress", share: 5},
		{heading: "Blocked", kind: task.Task, status: "blocked", share: 2},
		{heading: "Ready", kind: task.Task, status: task.Ready, share: 3},
		{heading: "Goals", kind: task.Goal, status: task.Open, share: 2},
	}
	var sections []*section
	for _, list := range lists {
		s, err := b.listTasks(list)
		if err != nil {
			return nil, err
		}
		sections = append(sections, s)
	}
	return sections, nil
}

// otherWork is the work that comes after the facts, because it is over or cannot start yet.
func (b *builder) otherWork() ([]*section, error) {
	finished, err := b.finished()
	if err != nil {
		return nil, err
	}
	lastSession, err := b.lastSession()
	if err != nil {
		return nil, err
	}
	waiting, err := b.listTasks(taskList{heading: "Waiting", kind: task.Task, status: task.Waiting, share: 1})
	if err != nil {
		return nil, err
	}
	return []*section{finished, lastSession, waiting}, nil
}

func (b *builder) listTasks(list taskList) (*section, error) {
	listed, err := b.Tasks.List(b.caller, task.Listing{Status: list.status, Kind: list.kind, Limit: &b.limit})
	if err != nil {
		return nil, fmt.Errorf("listing tasks: %w", err)
	}
	s := &section{heading: list.heading, noun: "task", share: list.share, notLoaded: listed.More}
	for _, item := range listed.Items {
		line := title(item)
		if labels := item.Labels(); len(labels) > 0 {
			line += " (" + strings.Join(labels, ", ") + ")"
		}
		commit := lastCommit(item)
		s.add(line+detail("note", item.Note)+commit, line+commit, line)
	}
	return s, nil
}

func (b *builder) finished() (*section, error) {
	since := store.Now().Add(-lately)
	if !b.LastSeen.IsZero() {
		since = min(since, store.At(b.LastSeen))
	}
	items, total, err := b.Tasks.DoneSince(b.caller, since, b.limit)
	if err != nil {
		return nil, fmt.Errorf("listing finished tasks: %w", err)
	}
	s := &section{heading: "Finished lately", noun: "task", share: 3, notLoaded: total - len(items)}
	for _, item := range items {
		name := item.ShortID + " " + markdown.Inline(item.SignedTitle()) + item.Standing.Remark()
		done := name + ": " + markdown.Inline(item.Summary)
		s.add(done+lastCommit(item), done, name)
	}
	return s, nil
}

func (b *builder) lastSession() (*section, error) {
	s := &section{heading: "Last time", noun: "session", share: 1}
	if b.Sessions == nil {
		return s, nil
	}
	last, found, err := b.Sessions.Last(b.caller)
	if err != nil {
		return nil, fmt.Errorf("reading the last session: %w", err)
	}
	if !found {
		return s, nil
	}
	who := last.Agent + ", " + last.At.Local().Format("Jan 2 15:04")
	edited := detail("edited", fileList(last.Files))
	said := detail("said", last.Summary)
	s.add(who+edited+said, who+cmp.Or(said, edited))
	return s, nil
}

// fileList names the first few files, and counts the rest.
func fileList(files []string) string {
	const named = 4
	if len(files) <= named {
		return strings.Join(files, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(files[:named], ", "), len(files)-named)
}

func title(item task.Item) string { return item.ShortID + " " + markdown.Inline(item.Title) }

// detail is "; label: text", or nothing if there is no text.
func detail(label, text string) string {
	if text == "" {
		return ""
	}
	return "; " + label + ": " + markdown.Inline(text)
}

// lastCommit is the detail for a task's latest commit that is still in the history.
func lastCommit(item task.Item) string {
	for _, commit := range slices.Backward(item.Commits) {
		if commit.Gone {
			continue
		}
		label := "commit " + commit.Short()
		if commit.RevertedBy != "" {
			label += " (reverted)"
		}
		return detail(label, commit.Subject)
	}
	return ""
}

package archive

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/internal/store"
	"mesh/engine/task"
)

// mnemoPlan becomes a goal with its tasks.
type mnemoPlan struct {
	Title    string
	Priority string
	Status   string
	Created  instant
	Tasks    []mnemoTask
}

type mnemoTask struct {
	ID        string
	Title     string
	Status    string
	Summary   string
	Created   instant
	Completed instant
	Requires  list
}

func (b *Batch) addMnemoPlan(plan mnemoPlan, private bool) error {
	goal := plan.asGoal()
	goal.LocalOnly = private
	if err := b.addTask(task.Record{Item: goal}); err != nil {
		return err
	}
	for _, t := range plan.Tasks {
		if err := b.addTask(task.Record{Item: t.asTaskOf(goal.ID)}); err != nil {
			return err
		}
	}
	return nil
}

func (plan mnemoPlan) asGoal() task.Item {
	goal := task.Item{
		ID:        fmt.Sprintf("mnemo plan %d %s", plan.Created, plan.Title),
		Kind:      task.Goal,
		Title:     plan.Title,
		CreatedBy: "mnemo",
		CreatedAt: store.Time(plan.Created),
	}
	if priority := task.Priority(plan.Priority); slices.Contains(priority.Choices(), priority) {
		goal.Priority = priority
	}
	if plan.Status != "completed" || len(plan.Tasks) == 0 {
		return goal
	}

	goal.Status = task.Done
	goal.Summary = plan.Title
	for _, t := range plan.Tasks {
		if t.isDone() {
			goal.CompletedAt = max(goal.CompletedAt, store.Time(t.Completed))
		}
	}
	return goal
}

func (t mnemoTask) isDone() bool { return t.Status == "done" }

func (t mnemoTask) asTaskOf(goalID string) task.Item {
	item := task.Item{
		ID:        goalID + t.ID,
		ParentID:  goalID,
		Title:     t.Title,
		Tags:      []string{t.ID},
		CreatedBy: "mnemo",
		CreatedAt: store.Time(t.Created),
	}
	if t.isDone() {
		item.Status = task.Done
		item.Summary = cmp.Or(t.Summary, t.Title)
		item.CompletedAt = store.Time(t.Completed)
	}
	for _, needed := range t.Requires {
		item.DependsOn = append(item.DependsOn, goalID+needed)
	}
	return item
}

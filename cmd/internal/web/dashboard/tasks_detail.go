package dashboard

import (
	"slices"

	"mesh/cmd/internal/words"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

type taskView struct {
	tasks.Detail
	Card            taskCard
	OpenGoals       []task.Item
	History         listPart[taskEvent]
	Commits         listPart[task.Commit]
	Needs, NeededBy listPart[taskCard]
}

// taskEvent is a line of a task's history.
type taskEvent struct {
	At                 engineTime
	Author, What, Text string
}

func viewTask(r *request, name string) (any, error) {
	detail, err := r.engine.Tasks.Detail(r.ctx, r.caller, name)
	if err != nil {
		return nil, err
	}
	goals, err := r.engine.Tasks.OpenGoals(r.ctx, r.caller)
	if err != nil {
		return nil, err
	}
	var history []taskEvent
	for _, event := range slices.Backward(detail.Events) {
		what, text := words.TaskEvent(event.Type, event.Fields)
		history = append(history, taskEvent{At: event.At, Author: event.Author, What: what, Text: text})
	}
	slices.Reverse(detail.Item.Commits)
	return taskView{
		Detail:    detail,
		OpenGoals: goals,
		Card:      taskCard{Item: detail.Item, Parent: detail.Parent},
		History:   pageOfList(r, "history", history),
		Commits:   pageOfList(r, "commits", detail.Item.Commits),
		Needs:     pageOfList(r, "needs", linkedCards(r, detail.Needs)),
		NeededBy:  pageOfList(r, "holds", linkedCards(r, detail.NeededBy)),
	}, nil
}

func linkedCards(r *request, items []task.Item) []taskCard {
	var cards []taskCard
	for _, item := range items {
		cards = append(cards, taskCard{Item: item, Link: r.Link("tasks", "id", item.ShortID)})
	}
	return cards
}

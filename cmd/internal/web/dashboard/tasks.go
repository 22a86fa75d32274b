package dashboard

import (
	"slices"

	"mesh/cmd/internal/words"
	"mesh/engine/ops/tasks"
	"mesh/engine/task"
)

func tasksPage() page {
	return page{Name: "tasks", Title: "Tasks", Key: "t", view: viewTasks, actions: map[string]func(*request) (string, error){
		"add": addTask, "edit": editTask, "move": moveTask, "finish": finishTask,
	}}
}

func viewTasks(r *request) (any, error) {
	if name := r.Value("id"); name != "" {
		return viewTask(r, name)
	}
	const cards, goals = 15, 3
	query := task.BoardQuery{Goal: r.Value("goal"), Text: r.Value("q"), Goals: task.Column{From: r.number("goals"), Size: goals}}
	for _, status := range []task.Status{task.Todo, task.InProgress, task.Blocked, task.Done, task.Cancelled} {
		query.Columns = append(query.Columns, task.Column{Status: status, From: r.number(string(status)), Size: cards})
	}
	board, err := r.engine.Tasks.Board(r.ctx, r.caller, query)
	if err != nil {
		return nil, err
	}
	v := boardView{Board: board, GoalSteps: r.stepsOf("goals", board.Goals), IsBare: board.Goals.Total == 0}
	for _, column := range board.Columns {
		lane := lane{Column: column, Steps: r.stepsOf(string(column.Status), column)}
		for _, item := range column.Items {
			lane.Cards = append(lane.Cards, taskCard{item, board.Parents[item.ParentID], r.With("id", item.ShortID)})
		}
		v.Lanes, v.IsBare = append(v.Lanes, lane), v.IsBare && column.Total == 0
	}
	// Done and cancelled share the last place.
	if v.Lanes, v.Other = v.Lanes[:4], v.Lanes[4]; r.Value("closed") == string(task.Cancelled) {
		v.Lanes[3], v.Other = v.Other, v.Lanes[3]
	}
	return v, nil
}

type boardView struct {
	task.Board
	Lanes     []lane
	Other     lane // the closed tasks that are not shown
	GoalSteps pager
	IsBare    bool
}

type lane struct {
	task.Column
	Cards []taskCard
	Steps pager
}

type taskCard struct {
	task.Item
	Parent task.Item
	Link   string
}

func (r *request) stepsOf(parameter string, column task.Column) pager {
	return r.pageAt(parameter, column.From, len(column.Items), column.Size, column.Total, column.From+len(column.Items) < column.Total)
}

type taskView struct {
	tasks.Detail
	History         listPart[taskEvent]
	Commits         listPart[task.Commit]
	Needs, NeededBy listPart[taskCard]
}

// taskEvent is a line of a task's history.
type taskEvent struct {
	At                 moment
	Author, What, Text string
}

func viewTask(r *request, name string) (any, error) {
	detail, err := r.engine.Tasks.Detail(r.ctx, r.caller, name)
	var history []taskEvent
	for _, e := range slices.Backward(detail.Events) {
		what, text := words.TaskEvent(e.Type, e.Fields)
		history = append(history, taskEvent{e.At, e.Author, what, text})
	}
	slices.Reverse(detail.Item.Commits)
	cards := func(items []task.Item) (cards []taskCard) {
		for _, item := range items {
			cards = append(cards, taskCard{Item: item, Link: r.Link("tasks", "id", item.ShortID)})
		}
		return cards
	}
	return taskView{
		detail, partOfList(r, "history", history), partOfList(r, "commits", detail.Item.Commits),
		partOfList(r, "needs", cards(detail.Needs)), partOfList(r, "holds", cards(detail.NeededBy)),
	}, err
}

// listPart is what a page shows of one of several lists.
type listPart[T any] struct {
	Shown []T
	Steps pager
}

func partOfList[T any](r *request, parameter string, all []T) listPart[T] {
	const size = 20
	from := min(r.number(parameter), max(0, len(all)-1))
	shown := all[from:min(from+size, len(all))]
	return listPart[T]{shown, r.pageAt(parameter, from, len(shown), size, len(all), from+size < len(all))}
}

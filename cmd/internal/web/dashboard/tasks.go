package dashboard

import (
	"mesh/engine/task"
)

func tasksPage() page {
	return page{
		Name:  "tasks",
		Title: "Tasks",
		Key:   "t",
		view:  viewTasks,
		actions: map[string]action{
			"add":    addTask,
			"edit":   editTask,
			"move":   moveTask,
			"finish": finishTask,
		},
	}
}

// viewTasks shows the task that the address names, or else the board.
func viewTasks(r *request) (any, error) {
	if name := r.Value("id"); name != "" {
		return viewTask(r, name)
	}
	return viewBoard(r)
}

func viewBoard(r *request) (any, error) {
	const (
		cardsPerLane = 15
		goalsPerPage = 3
	)
	query := task.BoardQuery{
		Goal:  r.Value("goal"),
		Text:  r.Value("q"),
		Goals: task.Column{From: r.number("goals"), Size: goalsPerPage},
	}
	for _, status := range []task.Status{task.Todo, task.InProgress, task.Blocked, task.Done, task.Cancelled} {
		query.Columns = append(query.Columns, task.Column{
			Status: status,
			From:   r.number(string(status)),
			Size:   cardsPerLane,
		})
	}
	board, err := r.engine.Tasks.Board(r.ctx, r.caller, query)
	if err != nil {
		return nil, err
	}

	goals, err := r.engine.Tasks.OpenGoals(r.ctx, r.caller)
	if err != nil {
		return nil, err
	}

	lanes := map[task.Status]lane{}
	total := board.Goals.Total
	for _, column := range board.Columns {
		lanes[column.Status] = newLane(r, board, column)
		total += column.Total
	}
	// Done and cancelled share the last place on the board.
	shown := task.Done
	hidden := task.Cancelled
	if r.Value("closed") == string(task.Cancelled) {
		shown, hidden = hidden, shown
	}
	return boardView{
		Board:     board,
		OpenGoals: goals,
		Lanes:     []lane{lanes[task.Todo], lanes[task.InProgress], lanes[task.Blocked], lanes[shown]},
		Other:     lanes[hidden],
		GoalPager: r.columnPager("goals", board.Goals),
		IsEmpty:   total == 0,
	}, nil
}

func newLane(r *request, board task.Board, column task.Column) lane {
	var cards []taskCard
	for _, item := range column.Items {
		cards = append(cards, taskCard{Item: item, Parent: board.Parents[item.ParentID], Link: r.With("id", item.ShortID)})
	}
	return lane{Column: column, Cards: cards, Pager: r.columnPager(string(column.Status), column)}
}

type boardView struct {
	task.Board
	OpenGoals []task.Item
	Lanes     []lane
	Other     lane // the closed tasks that are not shown
	GoalPager pager
	IsEmpty   bool
}

type lane struct {
	task.Column
	Cards []taskCard
	Pager pager
}

type taskCard struct {
	task.Item
	Parent task.Item
	Link   string
}

func (r *request) columnPager(parameter string, column task.Column) pager {
	shown := len(column.Items)
	return r.pageAt(parameter, column.From, shown, column.Size, column.Total, column.From+shown < column.Total)
}

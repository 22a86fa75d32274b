package main

import (
	"context"
	"strings"

	"mesh/cmd/internal/scratch"
)

// request is one round trip to a running server.
type request func(context.Context, *bench, *scratch.Agent) error

func overMCP(do request) measure {
	return func(ctx context.Context, b *bench) ([]float64, error) {
		return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
			return milliseconds(func() error { return do(ctx, b, agent) })
		})
	}
}

func (b *bench) sampleServer(ctx context.Context, read func(*scratch.Agent) (float64, error)) (samples []float64, err error) {
	err = b.session(ctx, func(agent *scratch.Agent) error {
		samples, err = b.sample(func() (float64, error) { return read(agent) })
		return err
	})
	return samples, err
}

func spawn(ctx context.Context, b *bench) ([]float64, error) {
	return b.sample(func() (float64, error) {
		var agent *scratch.Agent
		took, err := milliseconds(func() (err error) {
			agent, err = b.Connect(ctx, "meshbench")
			return err
		})
		if err != nil {
			return 0, err
		}
		return took, agent.Close()
	})
}

func recallNew(ctx context.Context, b *bench, agent *scratch.Agent) error {
	return recall(ctx, agent, b.newQuery())
}

func learnNew(ctx context.Context, b *bench, agent *scratch.Agent) error {
	return learn(ctx, agent, b.fresh.memory(), "fact")
}

func taskCreate(ctx context.Context, b *bench) ([]float64, error) {
	return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
		create, _, err := timeTaskCycle(ctx, b, agent)
		return create, err
	})
}

func taskUpdate(ctx context.Context, b *bench) ([]float64, error) {
	return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
		_, update, err := timeTaskCycle(ctx, b, agent)
		return update, err
	})
}

// timeTaskCycle creates a task, starts it, and cancels it so that later rows meet the same open work.
func timeTaskCycle(ctx context.Context, b *bench, agent *scratch.Agent) (create, update float64, err error) {
	var id string
	create, err = milliseconds(func() (err error) {
		id, err = createTask(ctx, agent, b.fresh)
		return err
	})
	if err != nil {
		return 0, 0, err
	}
	update, err = milliseconds(func() error { return moveTask(ctx, agent, id, "in_progress", b.fresh.title()) })
	if err != nil {
		return 0, 0, err
	}
	return create, update, moveTask(ctx, agent, id, "cancelled", b.fresh.title())
}

func taskList(ctx context.Context, _ *bench, agent *scratch.Agent) error {
	var reply struct{ Items []struct{ ID string } }
	if err := agent.Call(ctx, "mesh_task_list", struct{}{}, &reply); err != nil {
		return err
	}
	return expect(len(reply.Items) > 0, "open tasks", reply)
}

func brief(ctx context.Context, _ *bench, agent *scratch.Agent) error {
	var reply struct {
		Text     string `json:"brief_markdown"`
		Memories int    `json:"total_memories"`
	}
	if err := agent.Call(ctx, "mesh_project_brief", struct{}{}, &reply); err != nil {
		return err
	}
	return expect(reply.Memories > 0 && strings.Contains(reply.Text, "task-"), "a brief with memories and tasks", reply)
}

// changelog covers the whole ledger, however old a kept project is.
func changelog(ctx context.Context, _ *bench, agent *scratch.Agent) error {
	var reply struct{ Changelog string }
	if err := agent.Call(ctx, "mesh_log", map[string]string{"since": "52w"}, &reply); err != nil {
		return err
	}
	return expect(strings.Contains(reply.Changelog, "task-"), "finished tasks", reply)
}

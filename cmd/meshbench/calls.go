package main

import (
	"context"
	"fmt"

	"mesh/cmd/internal/scratch"
)

// Every call here checks its reply, so that a quick failure is never timed as a success.

func expect(ok bool, what string, got any) error {
	if ok {
		return nil
	}
	return fmt.Errorf("expected %s, got %+v", what, got)
}

type learnReply struct {
	ID           string `json:"memory_id"`
	Deduplicated bool
}

func (r learnReply) check() error {
	return expect(r.ID != "" && !r.Deduplicated, "a new memory", r)
}

func learn(ctx context.Context, agent *scratch.Agent, content, memoryType string) error {
	var reply learnReply
	if err := agent.Call(ctx, "mesh_learn", map[string]string{
		"content":     content,
		"memory_type": memoryType,
	}, &reply); err != nil {
		return err
	}
	return reply.check()
}

type recallReply struct {
	Results []struct{ ID string }
	Weak    []struct{ ID string } `json:"other_possible_memories"`
	Backend string                `json:"embedding_backend"`
}

func (r recallReply) check(query string) error {
	return expect(len(r.Results)+len(r.Weak) > 0 && r.Backend == "onnx", fmt.Sprintf("the model to find something for %q", query), r)
}

func recall(ctx context.Context, agent *scratch.Agent, query string) error {
	var reply recallReply
	if err := agent.Call(ctx, "mesh_recall", map[string]string{"query": query}, &reply); err != nil {
		return err
	}
	return reply.check(query)
}

func createTask(ctx context.Context, agent *scratch.Agent, w *textGenerator) (id string, err error) {
	var reply struct {
		ID string `json:"short_id"`
	}
	task := map[string]string{
		"title":       w.title(),
		"description": w.memory(),
		"priority":    w.oneOf("low", "medium", "medium", "high", "critical"),
	}
	if err := agent.Call(ctx, "mesh_task_create", task, &reply); err != nil {
		return "", err
	}
	return reply.ID, expect(reply.ID != "", "a new task", reply)
}

func moveTask(ctx context.Context, agent *scratch.Agent, id, status, note string) error {
	var reply struct{ Item struct{ Status string } }
	if err := agent.Call(ctx, "mesh_task_update", map[string]string{
		"item_id": id,
		"status":  status,
		"note":    note,
	}, &reply); err != nil {
		return err
	}
	return expect(reply.Item.Status == status, id+" to be "+status, reply)
}

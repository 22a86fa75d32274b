package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// restRows time the tools, hooks and commands that have no target of their own. A failure ends the run.
func restRows() (rows []row) {
	for tool := range strings.FieldsSeq("inspect context patterns contradictions sync agents") {
		rows = append(rows, row{"MCP " + tool, "ms", "", overMCP(func(ctx context.Context, _ *bench, agent *scratch.Agent) error {
			return agent.Call(ctx, "mesh_"+tool, struct{}{}, nil)
		})})
	}
	rows = append(rows,
		row{"MCP update", "ms", "", afterLearning("mesh_update", func(b *bench, id string) any { return map[string]string{"memory_id": id, "content": b.fresh.memory()} })},
		row{"MCP forget", "ms", "", seldom(afterLearning("mesh_forget", func(_ *bench, id string) any { return map[string]string{"memory_id": id} }))},
		row{"MCP task complete", "ms", "", taskComplete},
		row{"subagent hook", "ms", "", asProcess(plainHook("subagent-start"))},
		row{"stop hook", "ms", "", asProcess(plainHook("stop"))},
		row{"session-end hook", "ms", "", asProcess(plainHook("session-end"))})
	for command := range strings.SplitSeq("version,status,brief,inspect,context,patterns,conflicts,audit,why notes.txt,task list,task show task-1,agents list,namespaces list,reconcile", ",") {
		rows = append(rows, row{"CLI " + command, "ms", "", asProcess(plainCommand(command))})
	}
	for command := range strings.SplitSeq("log,digest,doctor", ",") {
		rows = append(rows, row{"CLI " + command, "ms", "", seldom(asProcess(plainCommand(command)))})
	}
	return append(rows, row{"CLI export", "ms", "", seldom(asProcess(intoFile("export")))}, row{"CLI backup", "ms", "", seldom(asProcess(intoFile("backup")))})
}

// seldom takes fewer readings, of work that goes through the whole store.
func seldom(inner measure) measure {
	return func(ctx context.Context, b *bench) ([]float64, error) {
		fewer := *b
		fewer.runs = min(b.runs, 5)
		return inner(ctx, &fewer)
	}
}

// afterLearning times a call about a memory that was just stored.
func afterLearning(tool string, arguments func(b *bench, id string) any) measure {
	return func(ctx context.Context, b *bench) ([]float64, error) {
		return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
			var learned learnReply
			if err := agent.Call(ctx, "mesh_learn", map[string]string{"content": b.fresh.memory()}, &learned); err != nil {
				return 0, err
			}
			var reply struct{ Status string }
			took, err := milliseconds(func() error { return agent.Call(ctx, tool, arguments(b, learned.ID), &reply) })
			return took, cmp.Or(err, expect(reply.Status != "not_found", "the memory to be found", reply))
		})
	}
}

func taskComplete(ctx context.Context, b *bench) ([]float64, error) {
	return b.sampleServer(ctx, func(agent *scratch.Agent) (float64, error) {
		id, err := createTask(ctx, agent, b.fresh)
		if err != nil {
			return 0, err
		}
		return milliseconds(func() error {
			return agent.Call(ctx, "mesh_task_complete", map[string]string{"item_id": id, "summary": b.fresh.memory()}, nil)
		})
	})
}

func plainHook(event string) func(*bench) error {
	return func(b *bench) error {
		_, err := hook(b, event, fmt.Sprintf(`"last_assistant_message":%q`, b.fresh.memory()))
		return err
	}
}

func plainCommand(command string) func(*bench) error {
	return func(b *bench) error {
		_, err := b.Run("mesh", strings.Fields(command)...)
		return err
	}
}

func intoFile(command string) func(*bench) error {
	return func(b *bench) error {
		path := filepath.Join(b.Home, rand.Text())
		_, err := b.Run("mesh", command, path)
		return cmp.Or(err, os.Remove(path))
	}
}

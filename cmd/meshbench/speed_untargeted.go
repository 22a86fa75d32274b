package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// untargetedRows time the tools, hooks and commands that have no target of their own. A failure ends the run.
func untargetedRows() []row {
	var rows []row
	addRow := func(name string, m measure) {
		rows = append(rows, row{name: name, unit: "ms", measure: m})
	}
	for _, tool := range []string{"inspect", "context", "patterns", "contradictions", "sync", "agents"} {
		addRow("MCP "+tool, overMCP(plainTool("mesh_"+tool)))
	}
	addRow("MCP update", afterLearning("mesh_update", updateArgs))
	addRow("MCP forget", afterLearning("mesh_forget", forgetArgs))
	addRow("MCP task complete", taskComplete)
	addRow("subagent hook", asProcess(plainHook("subagent-start")))
	addRow("stop hook", asProcess(plainHook("stop")))
	addRow("session-end hook", asProcess(plainHook("session-end")))

	quickCommands := []string{
		"version", "status", "brief", "inspect", "context", "patterns", "conflicts", "audit", "why notes.txt",
		"task list", "task show task-1", "agents list", "namespaces list", "reconcile",
	}
	for _, command := range quickCommands {
		addRow("CLI "+command, asProcess(plainCommand(command)))
	}
	for _, command := range []string{"log", "digest", "doctor"} {
		addRow("CLI "+command, fewerRuns(asProcess(plainCommand(command))))
	}
	addRow("CLI export", fewerRuns(asProcess(intoFile("export"))))
	addRow("CLI backup", fewerRuns(asProcess(intoFile("backup"))))
	return rows
}

func plainTool(tool string) request {
	return func(ctx context.Context, _ *bench, agent *scratch.Agent) error {
		return agent.Call(ctx, tool, struct{}{}, nil)
	}
}

func updateArgs(b *bench, id string) any {
	return map[string]string{"memory_id": id, "content": b.fresh.memory()}
}

func forgetArgs(_ *bench, id string) any { return map[string]string{"memory_id": id} }

// fewerRuns takes fewer readings, of work that goes through the whole store.
func fewerRuns(inner measure) measure {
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
			if err != nil {
				return 0, err
			}
			return took, expect(reply.Status != "not_found", "the memory to be found", reply)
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
		if err != nil {
			return err
		}
		return os.Remove(path)
	}
}

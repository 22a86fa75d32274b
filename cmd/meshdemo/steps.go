package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mesh/cmd/internal/scratch"
)

const (
	fact     = "Production PostgreSQL runs on port 5432 behind pgBouncer"
	title    = "Rate-limit the login endpoint"
	subject  = "Add a token bucket to the login handler"
	question = "how do we connect to the live database?"
)

func storeAndCommit(ctx context.Context, w scratch.World) error {
	fmt.Println("\n2. An agent stores a fact and starts a task over MCP. Someone commits.")
	err := runSession(ctx, w, "claude-code", nil,
		call{"mesh_learn", fmt.Appendf(nil, `{"content":%q}`, fact)},
		call{"mesh_task_create", fmt.Appendf(nil, `{"title":%q}`, title)},
		call{"mesh_task_update", []byte(`{"item_id":"task-1","status":"in_progress"}`)})
	if err != nil {
		return err
	}
	fmt.Printf("   git commit -m %q\n", subject)
	if err := w.Commit("login/limit.go", "package login\n", subject); err != nil {
		return err
	}
	// On a slow machine the hooks stop waiting for git, and a command does not.
	_, err = w.Run("mesh", "task", "show", "task-1")
	return err
}

func startSession(ctx context.Context, w scratch.World) error {
	fmt.Println("\n3. A new session's SessionStart hook injects this brief:")
	out, err := w.Feed(`{"session_id":"demo","source":"startup"}`, "mesh", "hook", "codex", "session-start")
	if err != nil {
		return err
	}
	var injected struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(out), &injected); err != nil {
		return fmt.Errorf("the hook printed %q: %w", out, err)
	}
	brief := injected.HookSpecificOutput.AdditionalContext
	fmt.Printf("\n   | %s\n\n", strings.ReplaceAll(strings.TrimSpace(brief), "\n", "\n   | "))
	for _, want := range []string{fact, title, subject} {
		if !strings.Contains(brief, want) {
			return fmt.Errorf("the brief lacks %q", want)
		}
	}

	fmt.Println("   Another agent asks in other words.")
	var recalled struct{ Results []struct{ Content string } }
	if err := runSession(ctx, w, "codex", &recalled, call{
		"mesh_recall",
		fmt.Appendf(nil, `{"query":%q}`, question),
	}); err != nil {
		return err
	}
	if len(recalled.Results) == 0 || recalled.Results[0].Content != fact {
		return fmt.Errorf("the fact was not recalled: got %v", recalled.Results)
	}
	fmt.Println("   ->", recalled.Results[0].Content)
	return nil
}

func damageFiles(w scratch.World) error {
	fmt.Println("\n4. Things go missing, and the sidecar puts back the same bytes.")
	rules := filepath.Join(w.Repo, "AGENTS.md")
	if err := expectRepair("the rules block in AGENTS.md is mangled", rules, mangle); err != nil {
		return err
	}
	gitHook := filepath.Join(w.Repo, ".git", "hooks", "post-commit")
	if err := expectRepair("the git hook is deleted", gitHook, os.Remove); err != nil {
		return err
	}
	agentHooks := filepath.Join(w.Home, ".codex", "hooks.json")
	return expectRepair("the SessionStart hook is deleted", agentHooks, os.Remove)
}

// expectRepair damages a file, and waits for the sidecar to restore it.
func expectRepair(what, path string, damage func(path string) error) error {
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := damage(path); err != nil {
		return err
	}
	took, err := awaitContent(path, original)
	if err != nil {
		return err
	}
	fmt.Printf("   %s: restored after %d ms\n", what, took.Milliseconds())
	return nil
}

func mangle(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bytes.Replace(content, []byte("mesh_recall"), []byte("nothing"), 1), 0o644)
}

func awaitContent(path string, want []byte) (time.Duration, error) {
	const patience = 90 * time.Second // if the system loses the event, the sidecar looks again within a minute
	start := time.Now()
	for time.Since(start) < patience {
		got, err := os.ReadFile(path)
		if err == nil && bytes.Equal(got, want) {
			return time.Since(start), nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	return 0, fmt.Errorf("%s was not restored", path)
}

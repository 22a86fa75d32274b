package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestOneOfEightClaimsWins(t *testing.T) {
	w := newWorld(t)
	ways := map[string]func(i int) func(task string) error{
		"servers of one host": func(int) func(string) error {
			agent := connect(t, w)
			return func(task string) error {
				return agent.Call(t.Context(), "mesh_task_update", json.RawMessage(`{"status":"in_progress","item_id":"`+task+`"}`), nil)
			}
		},
	}
	for name, variables := range map[string]string{
		"shells of eight agents":   "MESH_AGENT_ID=agent-%d",
		"shells of eight sessions": "CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=session-%d",
		"shells without a session": "GEMINI_CLI=%d",
	} {
		ways[name] = func(i int) func(string) error {
			return func(task string) error {
				_, err := w.With(strings.Fields(fmt.Sprintf(variables, i))...).Run("mesh", "task", "start", task)
				return err
			}
		}
	}
	for name, claimant := range ways {
		task, _, _ := strings.Cut(run(t, w, "mesh", "task", "add", name), " ")
		var wins atomic.Int32
		var all sync.WaitGroup
		start := make(chan struct{})
		for i := range 8 {
			claim := claimant(i)
			all.Go(func() {
				<-start
				if err := claim(task); err == nil {
					wins.Add(1)
				} else if !strings.Contains(err.Error(), "is claimed by") {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		close(start)
		if all.Wait(); wins.Load() != 1 {
			t.Errorf("%s: %d won", name, wins.Load())
		}
	}
}

func TestALeaseRunsOutUnlessItsSessionIsSeen(t *testing.T) {
	w := newWorld(t).With("MESH_NAMESPACE=shop")
	owner, next := w.With("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=first"), w.With("MESH_AGENT_ID=next")
	shell(t, owner, "mesh task add One; mesh task start task-1")
	db, err := sql.Open("sqlite3", filepath.Join(w.Home, ".mesh", "projects", "shop", "mesh.db"))
	check(t, err)
	defer db.Close()
	wait := func(minutes int) {
		_, err := db.Exec("UPDATE spans SET seen_at = seen_at - ? * 60000", minutes)
		check(t, err)
	}

	wait(20)
	run(t, owner, "mesh", "task", "list")
	wait(20)
	wantAll(t, w, "task list", "claimed by claude-code")
	wait(20)
	wantAll(t, w, "task list", "started by claude-code on ", ", free to pick up")
	run(t, next, "mesh", "task", "start", "task-1")
	if _, err := owner.Run("mesh", "task", "done", "task-1", "--summary", "Late"); err == nil || !strings.Contains(err.Error(), "claimed by next") {
		t.Errorf("the former owner got %v", err)
	}
}

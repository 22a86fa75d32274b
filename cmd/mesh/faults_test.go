package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mesh/cmd/internal/scratch"
)

const firstFact = "Orders close at noon"

// openShop sets a world up with some code, a memory and a task.
func openShop(t *testing.T, w scratch.World) scratch.World {
	t.Helper()
	check(t, w.Commit("pay.go", "package shop\n\nfunc Pay() {}\n", "Start"))
	run(t, w, "mesh", "init", "--yes", "--namespace", "shop")
	run(t, w, "mesh", "add", firstFact)
	run(t, w, "mesh", "task", "add", "Add refunds")
	return w
}

func storeOf(w scratch.World) string {
	return filepath.Join(w.Home, ".mesh", "projects", "shop", "mesh.db")
}

func registryOf(w scratch.World) string { return filepath.Join(w.Home, ".mesh", "registry.db") }

func says(t *testing.T, w scratch.World, want string, args ...string) {
	t.Helper()
	if out := run(t, w, "mesh", args...); !strings.Contains(out, want) {
		t.Errorf("mesh %s lacks %q:\n%s", args, want, out)
	}
}

func failsWith(t *testing.T, w scratch.World, want string, args ...string) {
	t.Helper()
	if out, err := w.Run("mesh", args...); err == nil || !strings.Contains(out+err.Error(), want) {
		t.Errorf("mesh %s should fail with %q, and gave %v:\n%s", args, want, err, out)
	}
}

// askSQLite runs a statement, and returns its first value if it has any.
func askSQLite(t *testing.T, path, statement string) (value string) {
	t.Helper()
	db, err := sql.Open("sqlite3", "file:"+path+"?mode=rw")
	check(t, err)
	defer db.Close()
	if err := db.QueryRow(statement).Scan(&value); err != sql.ErrNoRows {
		check(t, err)
	}
	return value
}

func TestADamagedStoreIsKeptAndItsSnapshotOffered(t *testing.T) {
	t.Parallel()
	const page = 4096
	for name, damage := range map[string]func([]byte) []byte{
		"header":    func(data []byte) []byte { return append([]byte("not a database at all"), data[21:]...) },
		"emptied":   func([]byte) []byte { return nil },
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"pages":     func(data []byte) []byte { return append(data[:page], bytes.Repeat([]byte{0xff}, len(data)-page)...) },
	} {
		t.Run(name, func(t *testing.T) {
			w := openShop(t, newWorld(t))
			run(t, w, "mesh", "watch", "--once")
			for _, path := range []string{storeOf(w), registryOf(w)} {
				sound, err := os.ReadFile(path)
				check(t, err)
				damaged, snapshot := damage(sound), path+".before-fault"
				check(t, os.WriteFile(path, damaged, 0o600))
				check(t, os.Chtimes(snapshot, time.Time{}, time.Now().Add(-2*time.Hour)))
				for _, args := range [][]string{{"ask", "orders"}, {"task", "list"}, {"add", "More"}, {"doctor"}, {"watch", "--once"}} {
					failsWith(t, w, "mesh restore "+snapshot, args...)
				}
				if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, damaged) {
					t.Errorf("%s was changed (%v)", path, err)
				}
				run(t, w, "mesh", "restore", "--yes", snapshot)
				says(t, w, firstFact, "ask", "orders")
				if kept, _ := filepath.Glob(path + ".before-restore-*"); len(kept) == 0 {
					t.Errorf("the damaged %s was not kept", path)
				}
			}
		})
	}
}

func TestAMissingStoreIsNotTakenForAnEmptyOne(t *testing.T) {
	w := openShop(t, newWorld(t))
	run(t, w, "mesh", "watch", "--once")
	for _, path := range []string{storeOf(w), registryOf(w)} {
		check(t, os.Remove(path))
		for _, args := range [][]string{{"ask", "orders"}, {"add", "More"}, {"doctor"}, {"watch", "--once"}} {
			failsWith(t, w, "mesh restore "+path+".before-fault", args...)
		}
		run(t, w, "mesh", "restore", "--yes", path+".before-fault")
		says(t, w, firstFact, "ask", "orders")
	}
	check(t, errors.Join(os.Remove(storeOf(w)), os.Remove(storeOf(w)+".before-fault")))
	says(t, w, "Stored", "add", "A fresh start")
}

func TestADamagedRegistryWithoutASnapshotLosesNoMemory(t *testing.T) {
	w := openShop(t, newWorld(t))
	check(t, os.WriteFile(registryOf(w), []byte("not a database at all"), 0o600))
	failsWith(t, w, "mesh init --namespace NAME", "ask", "orders")
	says(t, w, "Mesh has no brief for this project", "hook", "claude-code", "session-start")
	check(t, os.Remove(registryOf(w)))
	run(t, w, "mesh", "init", "--yes", "--namespace", "shop")
	says(t, w, firstFact, "ask", "orders")
}

func TestTheSnapshotRollsAndIsErased(t *testing.T) {
	w := openShop(t, newWorld(t)).With("MESH_PASSPHRASE=correct horse battery")
	snapshot := storeOf(w) + ".before-fault"
	holds := func(text string) bool {
		data, _ := os.ReadFile(snapshot) // one that is gone holds nothing
		return bytes.Contains(data, []byte(text))
	}
	run(t, w, "mesh", "watch", "--once")
	for age, renewed := range map[time.Duration]bool{time.Minute: false, 2 * time.Hour: true, -48 * time.Hour: true} {
		fact := fmt.Sprint("The delay is ", age)
		run(t, w, "mesh", "add", fact)
		check(t, os.Chtimes(snapshot, time.Time{}, time.Now().Add(-age)))
		if run(t, w, "mesh", "watch", "--once"); holds(fact) != renewed {
			t.Errorf("at the age of %v, renewed is not %v", age, renewed)
		}
	}
	id := askSQLite(t, storeOf(w), "SELECT id FROM memories ORDER BY num DESC")
	for _, args := range [][]string{{"forget", id}, {"encrypt-db"}} {
		run(t, w, "mesh", "watch", "--once")
		before := holds(firstFact)
		if run(t, w, "mesh", args...); !before || holds(firstFact) {
			t.Errorf("mesh %s did not erase a snapshot", args)
		}
	}
}

// To Mesh, a clock that jumps is the same as every stored time moving the other way.
func TestAClockThatJumpsLosesNothing(t *testing.T) {
	t.Parallel()
	const year = 365 * 24 * time.Hour
	for name, jump := range map[string]time.Duration{"forward": year, "back": -year} {
		t.Run(name, func(t *testing.T) {
			w := openShop(t, newWorld(t))
			says(t, w, "Stored", "add", "The sale ends soon", "--ttl", "7")
			start := map[string]string{"item_id": "task-1", "status": "in_progress"}
			reader := connect(t, w)
			check(t, reader.Call(t.Context(), "mesh_agents", map[string]string{"as": "reader"}, nil))
			check(t, reader.Call(t.Context(), "mesh_task_update", start, nil))
			run(t, w, "mesh", "message", "send", "reader", "--session", "Only for you")
			check(t, reader.Server.Process.Signal(os.Kill))
			_ = reader.Close() // it reports the kill

			for _, path := range []string{storeOf(w), registryOf(w)} {
				updates := askSQLite(t, path, fmt.Sprintf(`SELECT group_concat(format('UPDATE %%s SET %%s = %%s - (%d) WHERE %%s > 0', t.name, c.name, c.name, c.name), ';')
					FROM pragma_table_list t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name GLOB '*_at'`, jump.Milliseconds()))
				for update := range strings.SplitSeq(updates, ";") {
					askSQLite(t, path, update)
				}
			}

			other, err := w.Connect(t.Context(), "codex")
			check(t, err)
			defer other.Close()
			check(t, other.Call(t.Context(), "mesh_task_update", start, nil)) // the dead session's claim has lapsed
			check(t, other.Call(t.Context(), "mesh_message", scratch.Mail{Action: "send", Recipient: "shop", Payload: "Later"}, nil))
			check(t, w.Commit("pay.go", "package shop\n", "After the jump"))
			run(t, w, "mesh", "watch", "--once")
			says(t, w, "After the jump", "log")
			says(t, w, "The sale ends soon", "inspect")
			says(t, w, firstFact, "ask", "orders")
			if mail := askSQLite(t, registryOf(w), "SELECT count(*) FROM messages WHERE settled_at IS NULL"); mail != "2" {
				t.Errorf("%s of 2 unread messages are left", mail)
			}
		})
	}
}

func startSidecar(t *testing.T, w scratch.World) *exec.Cmd {
	t.Helper()
	sidecar := w.Command("mesh", "watch", "--idle-timeout", "5m")
	check(t, sidecar.Start())
	t.Cleanup(func() { _ = sidecar.Process.Kill() })
	for deadline := time.Now().Add(time.Minute); !strings.Contains(run(t, w, "mesh", "watch", "logs"), "watching") && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return sidecar
}

func TestAnUpgradeUnderRunningProcesses(t *testing.T) {
	w := newWorld(t)
	program, err := os.ReadFile(binary)
	check(t, err)
	w.Mesh = filepath.Join(t.TempDir(), "mesh")
	install := func() { // by another process, since a fork of this one could hold the file open for writing
		_, err := w.Feed(string(program), "sh", "-c", `cat >"$0.new" && chmod +x "$0.new" && mv "$0.new" "$0"`, w.Mesh)
		check(t, err)
	}
	install()
	agent := connect(t, openShop(t, w))
	check(t, agent.Call(t.Context(), "mesh_learn", content{"From before the upgrade"}, nil))
	sidecar := startSidecar(t, w)

	install()
	check(t, agent.Call(t.Context(), "mesh_learn", content{"From the old server"}, nil))
	says(t, w, "From the old server", "inspect")

	format := askSQLite(t, storeOf(w), "PRAGMA user_version")
	askSQLite(t, storeOf(w), "PRAGMA user_version = 999")
	for tool, arguments := range map[string]any{"mesh_learn": content{"Too late"}, "mesh_recall": map[string]string{"query": "orders"}} {
		if err := agent.Call(t.Context(), tool, arguments, nil); err == nil || !strings.Contains(err.Error(), "newer Mesh") {
			t.Errorf("%s gave %v", tool, err)
		}
	}
	check(t, w.Commit("pay.go", "package shop\n", "Wake the sidecar"))
	check(t, sidecar.Wait())
	says(t, w, "stopped: "+storeOf(w)+" was written by a newer Mesh", "watch", "logs")
	askSQLite(t, storeOf(w), "PRAGMA user_version = "+format)
	if found := memories(t, w, 10); len(found) != 3 || found["Too late"] {
		t.Errorf("the store holds %v", found)
	}
}

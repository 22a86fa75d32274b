//go:build faults

package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"mesh/cmd/internal/scratch"
)

// isolatedWorld is newWorld for a test that needs the mount and network namespaces of `make test-faults`.
func isolatedWorld(t *testing.T) scratch.World {
	t.Helper()
	if routes, err := os.ReadFile("/proc/net/route"); err != nil || strings.Count(string(routes), "\n") > 1 {
		t.Fatal("this test needs namespaces of its own: run `make test-faults`")
	}
	return newWorld(t)
}

// onSmallDisk gives a shop's data folder a file system of its own.
func onSmallDisk(t *testing.T) (w scratch.World, disk string) {
	t.Helper()
	w = isolatedWorld(t)
	disk = filepath.Join(w.Home, ".mesh")
	check(t, errors.Join(os.Mkdir(disk, 0o700), syscall.Mount("none", disk, "tmpfs", 0, "size=8m,mode=700")))
	t.Cleanup(func() { check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	return openShop(t, w), disk
}

func fill(t *testing.T, disk string) (free func()) {
	t.Helper()
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal("the disk did not fill:", err)
	}
	return func() { check(t, os.Remove(ballast)) }
}

// onlyReads wants a shop to answer but refuse writes, and a server that started meanwhile to recover after mend.
func onlyReads(t *testing.T, w scratch.World, advice string, mend func()) {
	t.Helper()
	check(t, w.Commit("pay.go", "package shop\n\nfunc Refund() {}\n", "During the fault"))
	says(t, w, firstFact, "ask", "orders")
	says(t, w, "Add refunds", "task", "list")
	says(t, w, "Refund", "code", "search", "Refund")
	says(t, w, firstFact, "hook", "claude-code", "session-start")
	says(t, w, "shop", "status")
	failsWith(t, w, advice, "add", "Refused")
	failsWith(t, w, "nothing can be stored", "doctor")
	says(t, w, "Exported 1 memory", "export", filepath.Join(t.TempDir(), "rescued.json"))
	agent := connect(t, w)
	check(t, agent.Call(t.Context(), "mesh_recall", map[string]string{"query": "orders"}, nil))

	mend()
	check(t, agent.Call(t.Context(), "mesh_learn", content{"Afterwards"}, nil))
	says(t, w, "During the fault", "log")
	if found := memories(t, w, 10); len(found) != 2 || !found["Afterwards"] {
		t.Errorf("the store holds %v", found)
	}
}

func TestIsolatedReadOnlyHome(t *testing.T) {
	for _, event := range []string{"session-end", "session-start"} { // the second leaves the write-ahead logs
		t.Run("after "+event, func(t *testing.T) {
			w, disk := onSmallDisk(t)
			says(t, w, "Pay", "code", "search", "Pay")
			sessionHook(t, w, event)
			remount := func(flags uintptr) {
				check(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_BIND|flags, ""))
			}
			remount(syscall.MS_RDONLY)
			onlyReads(t, w, "writable", func() { remount(0) })
		})
	}
}

func sessionHook(t *testing.T, w scratch.World, event string) {
	t.Helper()
	_, err := w.Feed(`{"session_id":"earlier"}`, "mesh", "hook", "claude-code", event)
	check(t, err)
}

func TestIsolatedFullDisk(t *testing.T) {
	w, disk := onSmallDisk(t)
	onlyReads(t, w, "disk has room", fill(t, disk))
}

func TestIsolatedDiskFillsWithinATurn(t *testing.T) {
	w, disk := onSmallDisk(t)
	sessionHook(t, w, "session-start")
	free := fill(t, disk)
	says(t, w, firstFact, "hook", "claude-code", "session-start")
	says(t, w, firstFact, "ask", "orders")
	free()
	if verdict := askSQLite(t, storeOf(w), "PRAGMA integrity_check"); verdict != "ok" {
		t.Errorf("the store is damaged: %s", verdict)
	}
}

func TestIsolatedDiskFillsUnderAServer(t *testing.T) {
	w, disk := onSmallDisk(t)
	agent := connect(t, w)
	check(t, agent.Call(t.Context(), "mesh_learn", content{"Before"}, nil))
	free := fill(t, disk)
	if err := agent.Call(t.Context(), "mesh_learn", content{"Refused"}, nil); err == nil || !strings.Contains(err.Error(), "free some disk space") {
		t.Errorf("a write to a full disk gave %v", err)
	}
	says(t, w, "Before", "inspect")
	free()
	check(t, agent.Call(t.Context(), "mesh_learn", content{"Afterwards"}, nil))
	if found := memories(t, w, 10); len(found) != 3 || found["Refused"] || askSQLite(t, storeOf(w), "PRAGMA integrity_check") != "ok" {
		t.Errorf("the store holds %v, or is damaged", found)
	}
}

// traced returns a world whose mesh runs under strace, which follows every process that it starts.
func traced(t *testing.T, w scratch.World, options string) scratch.World {
	t.Helper()
	script := fmt.Sprintf("#!/bin/sh\nexec strace -f -qq %s '%s' \"$@\"\n", options, w.Mesh)
	w.Mesh = filepath.Join(t.TempDir(), "traced")
	_, err := w.Feed(script, "sh", "-c", `cat >"$0" && chmod +x "$0"`, w.Mesh)
	check(t, err)
	return w
}

// strace has statfs answer with NFS's magic number.
func TestIsolatedNetworkFileSystem(t *testing.T) {
	w := isolatedWorld(t)
	onNFS := traced(t, w, "-o /dev/null -e trace=statfs -e inject=statfs:poke_exit=@arg2=6969000000000000")
	failsWith(t, onNFS, "network file system (NFS)", "add", "Refused")
	if _, err := os.Stat(registryOf(w)); err == nil {
		t.Error("a database was made there")
	}
	openShop(t, w)
	failsWith(t, onNFS, "MESH_HOME", "ask", "orders")
}

func TestIsolatedNormalUseOpensNoConnection(t *testing.T) {
	plain := isolatedWorld(t).With("MESH_MODELS="+os.Getenv("MESH_MODELS"), "MESH_NO_MODEL_DOWNLOAD=")
	log := filepath.Join(t.TempDir(), "calls")
	w := traced(t, plain, "--seccomp-bpf -e signal=none -e trace=socket,connect,execve -A -o "+log)
	calls := func(pattern string) []string {
		text, err := os.ReadFile(log)
		check(t, err)
		return regexp.MustCompile(".*"+pattern+".*").FindAllString(string(text), -1)
	}
	check(t, os.Mkdir(filepath.Join(w.Home, ".claude"), 0o700))
	openShop(t, w)
	says(t, w, firstFact, "ask", "when is the purchasing deadline") // no word is shared, so this took the model
	sidecar := w.Command("mesh", "watch", "--idle-timeout", "1m")
	check(t, sidecar.Start())
	agent := connect(t, w)
	for _, call := range []struct {
		tool      string
		arguments any
	}{
		{"mesh_project_brief", struct{}{}}, {"mesh_learn", content{"Prices include tax"}}, {"mesh_recall", map[string]string{"query": "tax"}},
		{"mesh_message", scratch.Mail{Action: "send", Recipient: "shop", Payload: "Hello"}}, {"mesh_message", scratch.Mail{Action: "poll"}},
	} {
		check(t, agent.Call(t.Context(), call.tool, call.arguments, nil))
	}
	for _, event := range []string{"session-start", "prompt", "stop", "session-end"} {
		_, err := w.Feed(`{"session_id":"s","prompt":"When do orders close?"}`, "mesh", "hook", "claude-code", event)
		check(t, err)
	}
	run(t, w, "git", "-c", "core.hooksPath=/dev/null", "commit", "--allow-empty", "--message", "Finish task-1")
	for _, command := range []string{"hook git post-commit", "code search payment", "log", "doctor", "watch stop"} {
		run(t, w, "mesh", strings.Fields(command)...)
	}
	check(t, errors.Join(sidecar.Wait(), agent.Close()))
	if opened := calls("AF_INET"); len(opened) > 0 || len(calls(`execve\(.*git`)) == 0 {
		t.Errorf("no child was traced, or these sockets were opened:\n%s", strings.Join(opened, "\n"))
	}

	// The same watch does see a connection that is asked for, though a child makes it.
	run(t, w, "ip", "link", "set", "lo", "up")
	remote := httptest.NewServer(http.NotFoundHandler())
	defer remote.Close()
	failsWith(t, w, "", "team", "join", remote.URL, "--yes", "--name", "dev")
	if len(calls(fmt.Sprintf(`connect\(.*AF_INET.*\(%d\)`, remote.Listener.Addr().(*net.TCPAddr).Port))) == 0 {
		t.Error("a connection went unseen")
	}
}

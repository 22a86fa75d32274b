package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"mesh/cmd/internal/scratch"
)

// onTerminal runs mesh with a pseudo-terminal as its stdout, and returns what that was sent.
func onTerminal(t *testing.T, w scratch.World, args ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	defer screen.Close()
	check(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	check(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(t, err)
	cmd := w.Command("mesh", args...)
	cmd.Stdout = terminal
	check(t, cmd.Start())
	check(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // it ends in EIO
	check(t, cmd.Wait())
	return strings.ReplaceAll(string(shown), "\r\n", "\n")
}

func TestColourIsOnlyForTerminals(t *testing.T) {
	w := newWorld(t)
	const hostile = "\x1b[2J\x1b]0;title\a\u009b2J"
	check(t, w.Commit("login.go", "package shop\n\n// Login checks "+hostile+" a password.\nfunc Login() {}\n", "Add login "+hostile))
	run(t, w, "mesh", "add", "Login is checked by the gateway "+hostile)
	run(t, w, "mesh", "task", "add", "Limit the login "+hostile)
	run(t, w, "mesh", "task", "start", "task-1")
	colours := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, call := range []string{"ask login", "task list", "task show task-1", "code lookup Login", "code search login", "why login.go", "brief", "status", "init --dry-run --namespace shop"} {
		args := strings.Fields(call)
		piped, shown := run(t, w, "mesh", args...), onTerminal(t, w, args...)
		if strings.ContainsAny(piped, "\x1b\a\u009b") {
			t.Errorf("%s sends control characters to a pipe: %q", call, piped)
		}
		bare := colours.ReplaceAllString(shown, "")
		if bare == shown || strings.ContainsAny(bare, "\x1b\a\u009b") || args[0] != "init" && args[0] != "status" && bare != piped { // those two vary between runs
			t.Errorf("%s should add colours, and nothing else, to %q: %q", call, piped, shown)
		}
	}
	for name, shown := range map[string]string{
		"NO_COLOR":  onTerminal(t, w.With("NO_COLOR=1"), "task", "list"),
		"TERM=dumb": onTerminal(t, w.With("TERM=dumb"), "task", "list"),
		"--json":    onTerminal(t, w, "task", "list", "--json"),
	} {
		if !strings.Contains(shown, "progress") || strings.Contains(shown, "\x1b") {
			t.Errorf("with %s: %q", name, shown)
		}
	}
}

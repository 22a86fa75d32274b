//go:build web

// Package webtest drives the dashboard in headless Chromium and Firefox, and checks the HTTP API with outside tools. Run it with `make test-web`.
package webtest

import (
	"bufio"
	"flag"
	"os"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch"
)

var (
	meshFlag        = flag.String("mesh", "../../bin/mesh", "the binary to test")
	cacheFlag       = flag.String("cache", "", "the folder that outside tools are installed under")
	screenshotsFlag = flag.String("screenshots", "", "a folder for a picture of each page, in each theme and width")
)

// world is a scratch home and repository, with the model.
type world struct {
	scratch.World
	t         *testing.T
	inFirefox bool
}

func newWorld(t *testing.T) world {
	t.Helper()
	w, err := scratch.New(t.TempDir(), *meshFlag, os.Getenv("MESH_MODELS"))
	check(t, err)
	return world{World: w, t: t}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w world) run(name string, args ...string) string {
	w.t.Helper()
	out, err := w.Run(name, args...)
	check(w.t, err)
	return out
}

func (w world) mesh(args ...string) string {
	w.t.Helper()
	return w.run("mesh", args...)
}

// serve starts a command that prints its address, and stops it with the test.
func (w world) serve(args ...string) (address string) {
	w.t.Helper()
	server := w.Command("mesh", args...)
	stdout, err := server.StdoutPipe()
	check(w.t, err)
	check(w.t, server.Start())
	w.t.Cleanup(func() {
		check(w.t, server.Process.Signal(os.Interrupt))
		check(w.t, server.Wait())
	})
	address, err = bufio.NewReader(stdout).ReadString('\n')
	check(w.t, err)
	return strings.TrimSpace(address)
}

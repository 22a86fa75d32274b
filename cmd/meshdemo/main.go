// Command meshdemo plays Mesh's main loop with a built binary, in a scratch home and repository,
// and fails if any step does not do what it says.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"mesh/cmd/internal/scratch"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: MESH_MODELS=FOLDER meshdemo PATH-TO-MESH")
		os.Exit(2)
	}
	if err := play(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "meshdemo:", err)
		os.Exit(1)
	}
}

func play(ctx context.Context, mesh string) (err error) {
	root, err := os.MkdirTemp("", "mesh-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	w, err := scratch.New(root, mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return err
	}

	fmt.Println("1. `mesh init` sets the repository up, and `mesh watch` runs beside it.")
	if err := w.Commit("AGENTS.md", "# Shop\n\nRun the tests before you push.\n", "Add the team's rules"); err != nil {
		return err
	}
	if _, err := w.Run("mesh", "init", "--yes"); err != nil {
		return err
	}
	sidecar := w.Command("mesh", "watch")
	if err := sidecar.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop(w, sidecar)) }()

	if err := storeAndCommit(ctx, w); err != nil {
		return err
	}
	if err := startSession(ctx, w); err != nil {
		return err
	}
	return damageFiles(w)
}

// stop uses no interrupt, since Windows cannot send one.
func stop(w scratch.World, sidecar *exec.Cmd) error {
	_, err := w.Run("mesh", "watch", "stop")
	_ = sidecar.Process.Kill() // in case it had not yet begun to watch
	_ = sidecar.Wait()
	return err
}

// call is a tool with its arguments.
type call struct {
	tool      string
	arguments json.RawMessage
}

// runSession is one agent's whole session. reply gets the answer to its last call.
func runSession(ctx context.Context, w scratch.World, client string, reply any, calls ...call) error {
	agent, err := w.Connect(ctx, client)
	if err != nil {
		return err
	}
	defer agent.Close()
	for _, c := range calls {
		fmt.Printf("   %s: %s %s\n", client, c.tool, c.arguments)
		if err := agent.Call(ctx, c.tool, c.arguments, reply); err != nil {
			return err
		}
	}
	return nil
}

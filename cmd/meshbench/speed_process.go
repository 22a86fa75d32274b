package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mesh/cmd/internal/scratch"
)

// asProcess times a command from its start to its exit.
func asProcess(run func(*bench) error) measure {
	return func(_ context.Context, b *bench) ([]float64, error) {
		return b.sample(func() (float64, error) { return milliseconds(func() error { return run(b) }) })
	}
}

// withSidecar measures beside a sidecar that has loaded the model.
func withSidecar(inner measure) measure {
	return func(ctx context.Context, b *bench) (samples []float64, err error) {
		if _, err := b.Run("mesh", "watch", "start"); err != nil {
			return nil, err
		}
		defer func() {
			_, stopErr := b.Run("mesh", "watch", "stop")
			err = errors.Join(err, stopErr)
		}()
		for range 3 { // the first may come before the sidecar listens
			if err := ask(b); err != nil {
				return nil, err
			}
		}
		if err := b.awaitIdleSidecar(); err != nil {
			return nil, err
		}
		return inner(ctx, b)
	}
}

// awaitIdleSidecar waits for the jobs of a sidecar's start, such as the snapshot of a large store, which it does once an hour.
func (b *bench) awaitIdleSidecar() error {
	const idlePercent = 5
	sidecar, err := b.sidecar()
	if err != nil {
		return err
	}
	for {
		percent, err := sidecar.Percent(time.Second / 2)
		if err != nil || percent < idlePercent {
			return err
		}
	}
}

// hook sends an event of a new session, since one that is repeated does nothing.
func hook(b *bench, event, fields string) (string, error) {
	return b.Feed(fmt.Sprintf(`{"session_id":%q,%s}`, rand.Text(), fields), "mesh", "hook", "claude-code", event)
}

func sessionStart(b *bench) error {
	out, err := hook(b, "session-start", `"source":"startup"`)
	if err != nil {
		return err
	}
	return expect(strings.Contains(out, "task-"), "a brief with tasks", out)
}

// afterSessionEnd times a hook as it comes after another session, which has closed the databases.
func afterSessionEnd(run func(*bench) error) measure {
	return func(_ context.Context, b *bench) ([]float64, error) {
		return b.sample(func() (float64, error) {
			if _, err := hook(b, "session-end", `"reason":"exit"`); err != nil {
				return 0, err
			}
			return milliseconds(func() error { return run(b) })
		})
	}
}

func promptHook(b *bench) error {
	_, err := hook(b, "prompt", fmt.Sprintf(`"prompt":%q`, b.newQuery()))
	return err
}

func fileHook(event, tool string) func(*bench) error {
	return func(b *bench) error {
		_, err := hook(b, event, fmt.Sprintf(`"tool_name":%q,"tool_input":{"file_path":%q}`, tool, b.fresh.path()))
		return err
	}
}

func ask(b *bench) error {
	var reply recallReply
	query := b.newQuery()
	if err := b.decode(&reply, "ask", query); err != nil {
		return err
	}
	return reply.check(query)
}

func add(b *bench) error {
	var reply learnReply
	if err := b.decode(&reply, "add", b.fresh.memory()); err != nil {
		return err
	}
	return reply.check()
}

// commitDelay makes each commit in both repositories, which take turns to go first.
func commitDelay(_ context.Context, b *bench) ([]float64, error) {
	worlds := [2]scratch.World{b.World, b.twin}
	first := 0
	samples, err := b.sample(func() (_ float64, err error) {
		var took [2]float64
		content := b.fresh.memory()
		message := b.fresh.title()
		first = 1 - first
		for _, i := range []int{first, 1 - first} {
			took[i], err = timeCommit(worlds[i], content, message)
			if err != nil {
				return 0, err
			}
		}
		return took[0] - took[1], nil
	})
	if err != nil {
		return nil, err
	}
	return samples, checkGitHook(b)
}

// checkGitHook asks Mesh, since the hook is silent whatever happens. It notes a success once a minute.
func checkGitHook(b *bench) error {
	type report struct {
		Subject, Problem string
		OKAt             time.Time `json:"ok_at"`
	}
	var status struct{ Seen []report }
	if err := b.decode(&status, "status"); err != nil {
		return err
	}
	worked := slices.ContainsFunc(status.Seen, func(r report) bool {
		return strings.HasSuffix(r.Subject, "post-commit") && r.Problem == "" && time.Since(r.OKAt) < 2*time.Minute
	})
	return expect(worked, "the post-commit hook to have worked", status)
}

func timeCommit(w scratch.World, content, message string) (float64, error) {
	if err := os.WriteFile(filepath.Join(w.Repo, "notes.txt"), []byte(content), 0o644); err != nil {
		return 0, err
	}
	if _, err := w.Run("git", "add", "notes.txt"); err != nil {
		return 0, err
	}
	return milliseconds(func() error {
		_, err := w.Run("git", "commit", "--quiet", "--message", message)
		return err
	})
}

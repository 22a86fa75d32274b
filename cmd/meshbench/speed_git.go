package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// repoPair is two repositories that differ only in that one has Mesh.
type repoPair struct {
	withMesh scratch.World
	plain    scratch.World
}

// repoMeasure measures in a pair of new repositories. The one with Mesh has a task in progress.
type repoMeasure func(b *bench, repos repoPair) ([]float64, error)

func inNewRepositories(inner repoMeasure) measure {
	return func(_ context.Context, b *bench) ([]float64, error) {
		root, err := os.MkdirTemp("", "mesh-bench-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(root)
		withMesh, err := newRepository(filepath.Join(root, "mesh"), b.Mesh)
		if err != nil {
			return nil, err
		}
		plain, err := newRepository(filepath.Join(root, "plain"), b.Mesh)
		if err != nil {
			return nil, err
		}
		if err := script(withMesh, "mesh init --yes --agents codex; mesh task add Work; mesh task start task-1"); err != nil {
			return nil, err
		}
		return inner(b, repoPair{withMesh: withMesh, plain: plain})
	}
}

func newRepository(root, mesh string) (scratch.World, error) {
	if err := os.Mkdir(root, 0o700); err != nil {
		return scratch.World{}, err
	}
	w, err := scratch.New(root, mesh, "")
	if err != nil {
		return scratch.World{}, err
	}
	return w, script(w, "git config gc.auto 0; git commit --allow-empty -m Start")
}

func script(w scratch.World, lines string) error {
	_, err := w.Run("sh", "-ec", lines)
	return err
}

// scaled shrinks a size in proportion to --tasks, so that a small run is quick throughout.
func (b *bench) scaled(full int) int { return max(2, full*b.Tasks/2000) }

// slowerBy is how much longer a command takes with Mesh than without.
func slowerBy(repos repoPair, prepare, command string) (float64, error) {
	with, err := timeScript(repos.withMesh, prepare, command)
	if err != nil {
		return 0, err
	}
	without, err := timeScript(repos.plain, prepare, command)
	if err != nil {
		return 0, err
	}
	return with - without, nil
}

func timeScript(w scratch.World, prepare, command string) (float64, error) {
	if err := script(w, prepare); err != nil {
		return 0, err
	}
	return milliseconds(func() error { return script(w, command) })
}

func expectEvidence(w scratch.World, text string) error {
	out, err := w.Run("mesh", "task", "show", "task-1")
	if err != nil {
		return err
	}
	isLive := strings.Contains(out, text) && !strings.Contains(out, "no longer")
	return expect(isLive, "live evidence with "+text, out)
}

func rebaseDelay(b *bench, repos repoPair) ([]float64, error) {
	prepare := fmt.Sprintf(`git switch -c side; for i in $(seq %d); do echo $i >> notes; git add notes; git commit -m "Step $i"; done
		git switch main; echo > other; git add other; git commit -m Other; git switch side`, b.scaled(100))
	delay, err := slowerBy(repos, prepare, "git rebase main")
	if err != nil {
		return nil, err
	}
	return []float64{delay}, expectEvidence(repos.withMesh, "Step 2")
}

// hugeCommit times the first read after the commit, since that is when its files are recorded.
func hugeCommit(b *bench, repos repoPair) ([]float64, error) {
	w := repos.withMesh
	if err := script(w, "git branch side"); err != nil {
		return nil, err
	}
	if err := w.Import("side", 1, b.scaled(10_000)); err != nil {
		return nil, err
	}
	if err := script(w, "git checkout side -- .; git branch -D side; git -c core.hooksPath=/dev/null commit -m Huge"); err != nil {
		return nil, err
	}
	took, err := milliseconds(func() error { return expectEvidence(w, " more ") })
	return []float64{took}, err
}

func commitAmongManyFiles(b *bench, repos repoPair) ([]float64, error) {
	for _, w := range []scratch.World{repos.withMesh, repos.plain} {
		if err := w.Import("main", 1, b.scaled(50_000)); err != nil {
			return nil, err
		}
		if err := script(w, "git reset --hard"); err != nil {
			return nil, err
		}
	}
	samples, err := b.sample(func() (float64, error) {
		return slowerBy(repos, "echo >> notes; git add notes", "git commit --quiet -m Note")
	})
	if err != nil {
		return nil, err
	}
	return samples, expectEvidence(repos.withMesh, "Note")
}

func catchUpTime(b *bench, repos repoPair) ([]float64, error) {
	took, _, err := catchUp(repos.withMesh, b.scaled(10_000))
	return []float64{took}, err
}

func catchUpRSS(b *bench, repos repoPair) ([]float64, error) {
	_, peak, err := catchUp(repos.withMesh, b.scaled(10_000))
	return []float64{peak}, err
}

// catchUp measures the first read after a long pull: its milliseconds, and the most megabytes that it held.
func catchUp(w scratch.World, commits int) (took, peak float64, err error) {
	if err := script(w, "git switch -c side"); err != nil {
		return 0, 0, err
	}
	if err := w.Commit("notes", "", "Note"); err != nil {
		return 0, 0, err
	}
	if err := expectEvidence(w, "Note"); err != nil {
		return 0, 0, err
	}
	if err := w.Import("main", commits, 3); err != nil {
		return 0, 0, err
	}
	took, peak, err = timeWithPeak(w.Command("mesh", "task", "list"))
	if err != nil {
		return 0, 0, err
	}

	// Read-only, the log shows only what the timed command recorded.
	log, err := w.With("MESH_READ_ONLY=1").Run("mesh", "log")
	if err != nil {
		return 0, 0, err
	}
	return took, peak, expect(strings.Count(log, "` Change ") == commits, "every commit in the log", len(log))
}

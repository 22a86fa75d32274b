package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mesh/cmd/internal/scratch"
)

// history times something in two new repositories, the first with Mesh and a task in progress.
type history func(b *bench, pair [2]scratch.World) ([]float64, error)

func inNewRepositories(measure history) measure {
	return func(_ context.Context, b *bench) ([]float64, error) {
		root, err := os.MkdirTemp("", "mesh-bench-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(root)
		var pair [2]scratch.World
		for i := range pair {
			if pair[i], err = newRepository(filepath.Join(root, fmt.Sprint(i)), b.Mesh); err != nil {
				return nil, err
			}
		}
		if err := script(pair[0], "mesh init --yes --agents codex; mesh task add Work; mesh task start task-1"); err != nil {
			return nil, err
		}
		return measure(b, pair)
	}
}

func newRepository(root, mesh string) (w scratch.World, err error) {
	if err = os.Mkdir(root, 0o700); err == nil {
		w, err = scratch.New(root, mesh, "")
	}
	if err != nil {
		return w, err
	}
	return w, script(w, "git config gc.auto 0; git commit --allow-empty -m Start")
}

func script(w scratch.World, lines string) error {
	_, err := w.Run("sh", "-ec", lines)
	return err
}

// scaled shrinks a size that is stated for a full run along with --tasks.
func (b *bench) scaled(full int) int { return max(2, full*b.Tasks/2000) }

// slowerBy runs prepare in both repositories, and then times the same command in both.
func slowerBy(pair [2]scratch.World, prepare, command string) (_ float64, err error) {
	var took [2]float64
	for i, w := range pair {
		if err := script(w, prepare); err != nil {
			return 0, err
		}
		if took[i], err = milliseconds(func() error { return script(w, command) }); err != nil {
			return 0, err
		}
	}
	return took[0] - took[1], nil
}

func wantEvidence(w scratch.World, text string) error {
	out, err := w.Run("mesh", "task", "show", "task-1")
	return cmp.Or(err, expect(strings.Contains(out, text) && !strings.Contains(out, "no longer"), "live evidence with "+text, out))
}

func rebaseDelay(b *bench, pair [2]scratch.World) ([]float64, error) {
	prepare := fmt.Sprintf(`git switch -c side; for i in $(seq %d); do echo $i >> notes; git add notes; git commit -m "Step $i"; done
		git switch main; echo > other; git add other; git commit -m Other; git switch side`, b.scaled(100))
	delay, err := slowerBy(pair, prepare, "git rebase main")
	return []float64{delay}, cmp.Or(err, wantEvidence(pair[0], "Step 2"))
}

// hugeCommit times the first read after the commit, since that is when its files are recorded.
func hugeCommit(b *bench, pair [2]scratch.World) ([]float64, error) {
	if err := cmp.Or(script(pair[0], "git branch side"), pair[0].Import("side", 1, b.scaled(10_000)),
		script(pair[0], "git checkout side -- .; git branch -D side; git -c core.hooksPath=/dev/null commit -m Huge")); err != nil {
		return nil, err
	}
	took, err := milliseconds(func() error { return wantEvidence(pair[0], " more ") })
	return []float64{took}, err
}

func commitAmongManyFiles(b *bench, pair [2]scratch.World) ([]float64, error) {
	for _, w := range pair {
		if err := cmp.Or(w.Import("main", 1, b.scaled(50_000)), script(w, "git reset --hard")); err != nil {
			return nil, err
		}
	}
	samples, err := b.sample(func() (float64, error) {
		return slowerBy(pair, "echo >> notes; git add notes", "git commit --quiet -m Note")
	})
	return samples, cmp.Or(err, wantEvidence(pair[0], "Note"))
}

// catchUp gives the time of the first read after a long pull, or else the most memory that it held.
func catchUp(memory bool) history {
	return func(b *bench, pair [2]scratch.World) ([]float64, error) {
		w, commits := pair[0], b.scaled(10_000)
		if err := cmp.Or(script(w, "git switch -c side"), w.Commit("notes", "", "Note"), wantEvidence(w, "Note"), w.Import("main", commits, 3)); err != nil {
			return nil, err
		}
		took, peak, err := timeWithPeak(w.Command("mesh", "task", "list"))
		log, logErr := w.With("MESH_READ_ONLY=1").Run("mesh", "log")
		if memory {
			took = peak
		}
		return []float64{took}, cmp.Or(err, logErr, expect(strings.Count(log, "` Change ") == commits, "every commit in the log", len(log)))
	}
}

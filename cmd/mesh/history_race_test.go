package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// interruptingGit stands in for git. Before one of its calls, it lets a user's commands run to their end.
const interruptingGit = `#!/bin/sh
user() { "$REAL_GIT" -c core.hooksPath=/dev/null "$@"; }
prune() { user reflog expire --expire=now --all && user prune --expire=now; }
echo >>"$CALLS/count"
if [ "$(wc -l <"$CALLS/count")" -ge "$BEFORE_CALL" ] && mkdir "$CALLS/interrupted" 2>/dev/null; then
	(eval "$INTERRUPTION") </dev/null >/dev/null 2>&1 || touch "$CALLS/failed"
fi
exec "$REAL_GIT" "$@"
`

// A sidecar catches up while its user goes on working, so the history may change between any two of its git calls.
func TestEvidenceFollowsHistoriesThatChangeDuringACatchUp(t *testing.T) {
	const resetAndPrune = "user reset --hard HEAD~ && prune"
	for _, race := range []struct {
		name         string
		before       func(*player)
		interruption string
	}{
		{"recorded commits that were dropped are pruned", func(p *player) { p.git("reset", "--hard", "HEAD~2") }, "prune"},
		{"a new commit that was dropped is pruned", func(p *player) { p.work(); p.reset() }, "prune"},
		{"a new commit is dropped and pruned", (*player).work, resetAndPrune},
		{"a commit is amended and pruned", (*player).work, "user commit --amend --no-edit --date=2020-01-01T00:00 && prune"},
		{"a reset is taken back", (*player).reset, "user reset --hard ORIG_HEAD"},
	} {
		t.Run(race.name, func(t *testing.T) {
			p := newPlayer(t, 0, false)
			for call, interrupted := 1, true; interrupted; call++ {
				p.work()
				p.work()
				p.verify()
				race.before(p)
				interrupted = p.catchUpInterrupted(call, race.interruption)
				if call == 1 && !interrupted {
					t.Fatal("the catch-up did not call git")
				}
				p.verify()
			}
		})
	}
}

// catchUpInterrupted runs some shell commands before one git call of a catch-up. It reports whether there were that many calls.
func (p *player) catchUpInterrupted(call int, interruption string) bool {
	p.t.Helper()
	p.moves = append(p.moves, fmt.Sprintf("(catch up, and before git call %d: %s)", call, interruption))
	git, err := exec.LookPath("git")
	check(p.t, err)
	folder := p.t.TempDir()
	// A child writes the script: while this process has it open, a parallel test's fork would keep it from running.
	_, err = p.Feed(interruptingGit, "sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(folder, "git"))
	check(p.t, err)

	world := p.With("PATH="+folder+string(os.PathListSeparator)+os.Getenv("PATH"), "REAL_GIT="+git, "CALLS="+folder,
		fmt.Sprint("BEFORE_CALL=", call), "INTERRUPTION="+interruption)
	run(p.t, world, "mesh", "task", "list")

	if _, err := os.Stat(filepath.Join(folder, "failed")); err == nil {
		p.t.Fatalf("%s failed", interruption)
	}
	_, err = os.Stat(filepath.Join(folder, "interrupted"))
	return err == nil
}

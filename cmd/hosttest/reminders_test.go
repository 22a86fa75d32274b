//go:build hosts

package hosttest

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailureBringsItsFixAndAReadItsWarningOnce(t *testing.T) {
	const (
		fix     = "When the ledger is sealed by the nightly audit, wait until seven"
		warning = "Rounding must stay half-even, or the totals of the bank differ"
		// The output is long enough for hosts to cut it. It does not show a failure, so each host's exit code has to.
		script = "seq 5500\necho the ledger is sealed by the nightly audit\nexit $1\n"
	)
	eachHost(t, func(t *testing.T, p *project, h host) {
		p.must(p.Commit("pay.go", "package pay\n", subject))
		p.must(p.Commit("post.sh", script, subject))
		file := filepath.Join(p.Repo, "pay.go")

		// They are stored once the session has begun, or its brief would have them.
		store := step{lazy: func(request) step {
			for _, args := range [][]string{{"add", fix}, {"add", warning, "--file", "pay.go"}} {
				if _, err := p.Run("mesh", args...); err != nil {
					t.Error(err)
				}
			}
			return shell("sh post.sh 0")
		}}
		requests := p.ask(h, "hello", store, shell("sh post.sh 3"), read(file), shell("sh post.sh 4"), shell("cat pay.go"))
		for text, counts := range map[string][]int{fix: {0, 0, 1, 1, 1, 1}, warning: {0, 0, 0, 1, 1, 1}} {
			for i, want := range counts {
				if told := strings.Count(requests[i].body, text); told != want {
					t.Errorf("request %d has %q %d times, not %d; the tool gave %.300s", i, text, told, want, requests[i].results[callID(i-1)])
				}
			}
		}
	})
}

package history

import (
	"regexp"
	"testing"
)

func TestHighlights(t *testing.T) {
	const bot = "dependabot[bot] <bot@example.com>"
	thrice := func(r repository, author string, files ...string) {
		for range 3 {
			r.commit(author, 0, files...)
		}
	}
	tryAndRevert := func(r repository) {
		r.commit(alpha, 0, "main.go")
		r.append("main.go", "cache")
		r.git("commit", "-am", "Cache the rates")
		r.git("revert", "--no-edit", "HEAD")
	}
	recent := (*History).RecentWork
	pair := func(h *History) string { return h.ClosestPair().Text }
	revert := func(h *History) string { return h.LastRevert().Text }

	for _, c := range []struct {
		name, want string
		highlight  func(*History) string
		work       func(repository)
	}{
		{"no commits", `^$`, recent, func(repository) {}},
		{"folders, and files at the top", `: api/ \(4\), main.go \(3\)$`, recent, func(r repository) {
			thrice(r, alpha, "api/a.go", "api/b.go", "main.go", "go.sum", "README.md")
			r.commit(alpha, 0, "api/a.go", "once/a.go")
		}},
		{"bots, odd names and what is gone", `^$`, recent, func(r repository) {
			thrice(r, bot, "deps/a.go")
			thrice(r, alpha, "run `this`/a.go", "old/a.go")
			r.git("rm", "-r", "old")
			r.git("commit", "-m", "Drop it")
		}},
		{"a pair", `^z.sql changed with a.go in 3 of 3 recent`, pair, func(r repository) {
			thrice(r, alpha, "a.go", "z.sql")
			thrice(r, alpha, "a.go", "a_test.go")
		}},
		{"mostly apart", `^$`, pair, func(r repository) {
			thrice(r, alpha, "a.go", "b.go")
			thrice(r, alpha, "a.go")
			thrice(r, alpha, "b.go")
		}},
		{"a revert", `: Cache the rates \(main.go\)$`, revert, tryAndRevert},
		{"a reverted revert", `^$`, revert, func(r repository) {
			tryAndRevert(r)
			r.git("revert", "--no-edit", "HEAD")
		}},
		{"done again", `^$`, revert, func(r repository) {
			tryAndRevert(r)
			r.append("main.go", "a better cache")
			r.git("commit", "-am", "Cache the rates (#12)")
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRepository(t)
			c.work(r)
			if got := c.highlight(r.read(r.index(""))); !regexp.MustCompile(c.want).MatchString(got) {
				t.Errorf("got %q, want %s", got, c.want)
			}
		})
	}
}

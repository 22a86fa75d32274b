package history

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

// say commits a change to some files with a message.
func (r repository) say(message string, files ...string) {
	for _, name := range files {
		r.append(name, "a line of "+name)
	}
	r.git("add", "-A")
	r.git("commit", "--allow-empty", "-m", message)
}

func subjects(h *History) string {
	var all []string
	for _, c := range h.commits {
		all = append(all, c.subject)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestIndexFollowsHead(t *testing.T) {
	r := newRepository(t)
	home := t.TempDir()
	x := r.index(home)
	for _, step := range []struct {
		name, want string
		work       func()
	}{
		{"no commits", "", func() {}},
		{"the first commits", "a b", func() {
			r.say("a", "a")
			r.say("b", "b")
		}},
		{"an amended commit", "a c", func() { r.git("commit", "--amend", "-m", "c") }},
		{"another branch", "a d", func() {
			r.git("switch", "-c", "side", "HEAD~")
			r.say("d", "d")
		}},
		{"a rebase", "a c d", func() { r.git("rebase", "main") }},
		{"an earlier commit", "a", func() { r.git("switch", "--detach", "HEAD~2") }},
		{"a merge", "a c d e", func() {
			r.say("e", "e")
			r.git("merge", "side")
		}},
		{"the old HEAD pruned", "a c", func() {
			r.git("switch", "main")
			r.git("reflog", "expire", "--expire=now", "--all")
			r.git("gc", "--prune=now")
		}},
		{"a damaged index", "a c", func() {
			x.Close()
			if err := os.WriteFile(x.folder.Database(), []byte("not a database, and long enough to tell"), 0o600); err != nil {
				t.Fatal(err)
			}
		}},
		{"a branch with no commits", "", func() { r.git("switch", "--orphan", "empty") }},
	} {
		step.work()
		if got := subjects(r.read(x)); got != step.want {
			t.Errorf("after %s: got %q, want %q", step.name, got, step.want)
		}
		if peeked, err := r.index(home).Peek(10); err != nil || subjects(peeked) != step.want {
			t.Errorf("after %s: another process does not see %q (%v)", step.name, step.want, err)
		}
	}
}

func TestIndexFollowsADeepenedClone(t *testing.T) {
	r := newRepository(t)
	r.say("a", "a")
	r.say("b", "b")
	clone := repository{t, t.TempDir()}
	r.git("clone", "--no-local", "--depth=1", r.dir, clone.dir)
	x := clone.index(t.TempDir())
	if got := subjects(clone.read(x)); got != "b" {
		t.Errorf("shallow: got %q", got)
	}
	clone.git("fetch", "--unshallow")
	if h := clone.read(x); subjects(h) != "a b" || len(h.Changes()) != 2 {
		t.Errorf("deepened: got %q and %v", subjects(h), h.Changes())
	}
}

func TestLike(t *testing.T) {
	r := newRepository(t)
	r.say("Work in cents\n\nFloats made the statement drift.", "tax.py", "gone.py")
	r.say("Retry the webhook", "hooks.py")
	r.say("Run prettier on the webhooks and their retries", "ui.js")
	r.git("mv", "tax.py", "vat.py")
	r.git("rm", "gone.py")
	r.say("Tidy up")
	h := r.read(r.index(""))
	for query, want := range map[string]string{
		"statements drifting": "Work in cents [vat.py] 1.0;",
		"webhook retries":     "Retry the webhook [hooks.py] 1.0;Run prettier on the webhooks and their retries [ui.js] 0.1;",
		"kubernetes":          "",
	} {
		matches, err := h.Like(query, 5)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, m := range matches {
			fmt.Fprintf(&got, "%s %v %.1f;", m.Subject, m.Files, m.Weight)
		}
		if got.String() != want {
			t.Errorf("%s: got %q, want %q", query, got.String(), want)
		}
	}
}

func TestSearchFollowsHead(t *testing.T) {
	r := newRepository(t)
	x := r.index(t.TempDir())
	found := func(h *History) string {
		commits, err := h.Search("webhook", 5)
		if err != nil {
			t.Fatal(err)
		}
		var subjects []string
		for _, c := range commits {
			subjects = append(subjects, c.Subject)
		}
		slices.Sort(subjects)
		return strings.Join(subjects, ", ")
	}

	answers := map[*History]string{}
	for _, step := range []struct {
		want string
		work func()
	}{
		{"Add a webhook", func() { r.say("Add a webhook", "a") }},
		{"Add a webhook, Sign the webhook", func() { r.say("Sign the webhook", "a") }},
		{"Add a webhook", func() { r.git("commit", "--amend", "-m", "Sign the request") }},
		{"Add a webhook, Retry the webhook", func() {
			r.say("Drop the webhook", "a")
			r.read(x) // and no search
			r.git("commit", "--amend", "-m", "Retry the webhook")
		}},
		{"Add a webhook", func() { r.git("reset", "--hard", "HEAD~") }},
	} {
		step.work()
		answers[r.read(x)] = step.want
		for h, want := range answers { // a question may still hold an earlier history
			if got := found(h); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestALongHistoryIsReadNewestFirst(t *testing.T) {
	const total = 2*batchSize + 1
	r := newRepository(t)
	var stream strings.Builder
	for i := range total {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter %s %d +0000\ndata 4\n%04d\n", alpha, 1_000_000_000+i, i)
	}
	fastImport := exec.Command("git", "-C", r.dir, "fast-import", "--quiet")
	fastImport.Stdin = strings.NewReader(stream.String())
	if err := fastImport.Run(); err != nil {
		t.Fatal(err)
	}

	home := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	err := r.index(home).Update(ctx, func(done, _ int) {
		if done > 0 {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	h, err := r.index(home).Peek(total)
	if err != nil || h.Commits() != batchSize || h.commits[batchSize-1].subject != fmt.Sprint(total-1) {
		t.Fatalf("the newest batch is not there: %v", err)
	}

	var readers errgroup.Group
	for _, x := range []*Index{r.index(home), r.index(home)} {
		readers.Go(func() error { return x.Update(t.Context(), nil) })
	}
	if err := readers.Wait(); err != nil {
		t.Fatal(err)
	}
	if h := r.read(r.index(home)); h.Commits() != total || h.Gaps() != nil {
		t.Errorf("got %d commits, and %v", h.Commits(), h.Gaps())
	}
}

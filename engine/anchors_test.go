package engine_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"mesh/engine"
	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/code/index"
	"mesh/engine/config"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
)

// anchorsOf learns a text, and returns its anchors.
func anchorsOf(t *testing.T, e *engine.Engine, c caller.Caller, text string) []anchor.Anchor {
	t.Helper()
	learned, err := e.Memories.Learn(t.Context(), c, memory.Draft{Content: text})
	succeeds(t, err)
	p, err := e.Projects.Open(t.Context(), c, project.Reads)
	succeeds(t, err)
	stored, err := store.Value[string](p.Store.DB, "SELECT anchors FROM memories WHERE id = ?", learned.MemoryID)
	succeeds(t, err)
	set, _ := anchor.Decode(stored, anchor.Fact{Text: text})
	return set.Anchors
}

func TestAServerFindsTheAnchorsThatANewProcessDoes(t *testing.T) {
	home, repo := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	settings, err := config.Load(func(name string) string { return map[string]string{"HOME": home}[name] })
	succeeds(t, err)
	write := func(name, content string) {
		succeeds(t, os.MkdirAll(filepath.Dir(filepath.Join(repo, name)), 0o755))
		succeeds(t, os.WriteFile(filepath.Join(repo, name), []byte(content), 0o644))
	}
	succeeds(t, exec.Command("git", "init", "--quiet", repo).Run())
	for i := range 120 {
		write(fmt.Sprintf("part%d/cart%d.py", i%40, i), fmt.Sprintf("def total%d(price):\n    return price + tax\n", i))
		write(fmt.Sprintf("part%d/shop%d.ini", i%40, i), "[shop]\ncoupon = 1\n")
	}
	time.Sleep(40 * time.Millisecond) // until the stamps can be relied on

	server := engine.Open(settings)
	defer server.Close()
	server.Projects.Indexes.LongLived = true
	person := caller.Caller{Dir: repo}
	anchorsOf(t, server, person, "Shops have a coupon")
	p, err := server.Projects.Open(t.Context(), person, project.Reads)
	succeeds(t, err)
	succeeds(t, server.Projects.Indexes.View(t.Context(), p.Place, func(g *index.Graph) error {
		_, err := g.Contents(t.Context())
		return errors.Join(err, g.ReadSpellings(t.Context()))
	}))

	for _, step := range []struct{ file, content, fact string }{
		{"part1/shop1.ini", "[shop]\nRETRY_LIMIT = 4\n", "RETRY_LIMIT is 4"},
		{"part2/shop2.ini", "[shop]\npage_size = 20\n", "shop.page_size is 20"},
		{"part3/cart3.py", "def refund_order(order):\n    return order.undo()\n", "refund_order undoes an order"},
		{"new/mail.py", "def send():\n    return getenv('SMTP_HOST')\n", "SMTP_HOST must be set before start"},
		{"part4/cart4.py", "def run():\n    archive(expired.invoices, nightly)\n", "expired invoices get archived nightly"},
	} {
		write(step.file, step.content)
		got := anchorsOf(t, server, person, step.fact)
		fresh := engine.Open(settings)
		want := anchorsOf(t, fresh, person, step.fact)
		succeeds(t, fresh.Close())
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q has the anchors %+v, want %+v", step.fact, got, want)
		}
	}
}

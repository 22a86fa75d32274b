package installer

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mesh/engine/config"
	"mesh/engine/git"
	"mesh/engine/registry"
)

const agents = "AGENTS.md"

func (w *world) mangle() { w.Helper(); w.edit(agents, "Never store a secret", "Store anything") }

func TestRestoresTheBlock(t *testing.T) {
	for name, damage := range map[string]func(*world){
		"edited":   (*world).mangle,
		"outdated": func(w *world) { w.edit(agents, "v=2", "v=1") },
		"removed":  func(w *world) { w.put(agents, "\ufeff# Ours\r\n\r\nNew.\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "docs/rules.md", "\ufeff# Ours\r\n")
			w.link(agents, "docs/rules.md")
			w.link("CLAUDE.md", agents)
			w.check(os.Chmod(w.at(agents), 0o600))
			w.init(Options{})
			w.edit(agents, "# Ours\r\n", "# Ours\r\n\r\nNew.\r\n")
			want := w.get(agents)
			damage(w)
			damaged := w.get(agents)
			w.reports(Check, agents, "the Mesh block is")
			w.equal(w.get(w.repairs(Auto, agents)[0].Backup), damaged)
			w.equal(w.get("docs/rules.md"), want)
			w.equal(must(os.Readlink(w.at(agents))), "docs/rules.md")
			w.equal(must(os.Stat(w.at(agents))).Mode().String(), "-rw-------")
		})
	}
}

func TestNeverDirtiesACleanFile(t *testing.T) {
	for _, attributes := range []string{"", "*.md eol=crlf\n"} {
		w := setUp(t, ".gitattributes", attributes)
		w.mangle()
		w.commit()
		w.remove(agents)
		w.git("checkout", agents)
		w.reports(Auto, agents, "as in HEAD")
		// The block was not intact when last seen, so an unrelated edit does not bring it back.
		w.put(agents, w.get(agents)+"More.\n")
		w.reports(Auto, agents, "on this branch")
		w.git("checkout", agents)
		w.repairs(Force, agents)
	}
}

func TestOnlyOnABranchThatHadTheBlock(t *testing.T) {
	w := setUp(t, agents, "Ours.\n")
	w.git("checkout", "-qb", "old", "HEAD~")
	w.put(agents, "Ours, edited.\n")
	w.reports(Auto, agents, "on this branch")

	w.git("checkout", "-qfb", "new", "main") // never seen by the sidecar, but its HEAD has the block
	w.mangle()
	w.repairs(Auto, agents)
}

func TestLinkedWorkTree(t *testing.T) {
	w := setUp(t)
	w.git("worktree", "add", "-q", "../linked")
	w.Root = w.at("../linked")
	w.Repo = must(git.Discover(t.Context(), w.Root))
	w.mangle()
	w.repairs(Auto, agents)
	w.equal(w.git("status", "--porcelain"), "")
}

func TestDoesNotFightGit(t *testing.T) {
	for operation, start := range map[string][]string{
		"rebase": {"rebase", "--exec", "false", "HEAD~"}, "merge": {"merge", "--no-commit", "--no-ff", "side"}, "bisect": {"bisect", "start"},
	} {
		w := setUp(t)
		w.git("checkout", "-qb", "side")
		w.put("other", "x")
		w.commit()
		w.git("checkout", "-q", "main")
		_ = exec.Command("git", append([]string{"-C", w.Root}, start...)...).Run() // the rebase stops by failing
		w.mangle()
		w.reports(Auto, agents, operation)
		w.reports(Force, agents, operation)
	}
}

func TestMalformedOrNewerIsLeftAlone(t *testing.T) {
	const end = "<!-- mesh:end -->\n"
	whole := rulesBlock().String() + "\n"
	w := setUp(t)
	for says, content := range map[string]string{
		"no partner":     strings.TrimSuffix(whole, end) + "Notes.\n",
		"too many":       whole + whole,
		"out of order":   end + strings.TrimSuffix(whole, end),
		"merge conflict": "<<<<<<< HEAD\n" + whole + "=======\n>>>>>>> side\n",
		"upgrade mesh":   strings.Replace(whole, "v=2", "v=99", 1),
		"code fence":     "```\nnever closed\n",
	} {
		w.put(agents, content)
		w.reports(Auto, agents, says)
		w.reports(Force, agents, says)
	}
}

func TestMalformedAtInitIsManaged(t *testing.T) {
	w := newWorld(t, agents, "<!-- mesh:end -->\n")
	w.contains(notes(w.init(Options{})), "AGENTS.md is left alone")
	w.reports(Auto, agents, "no partner")
}

func TestDeletedOrEmptyIsNotRecreated(t *testing.T) {
	w := setUp(t)
	w.remove(agents)
	w.reports(Auto, agents, "gone")
	w.repairs(Force, agents)
	w.put(agents, " \n")
	w.reports(Auto, agents, "empty")
	w.repairs(Force, agents)
}

func TestHidden(t *testing.T) {
	for hider, holder := range map[string]string{
		"CLAUDE.md": "CLAUDE.md", "AGENTS.override.md": "AGENTS.override.md", "CLAUDE.local.md": ".claude/rules/mesh.md",
	} {
		w := setUp(t)
		w.put(hider, "New.\n")
		w.reports(Auto, hider, "hides the Mesh block in AGENTS.md")
		w.repairs(Force, hider)
		w.edit(holder, "Never", "Always")
		w.repairs(Auto, holder)
	}
	w := newWorld(t)
	w.init(Options{Hosts: []string{"claude-code"}})
	w.put("AGENTS.override.md", "For a host that was not set up.\n")
	w.put("CLAUDE.md", "@AGENTS.md\n")
	w.repairs(Auto)
}

func TestFourthRepairStops(t *testing.T) {
	for name, theirs := range map[string]string{agents: "Mine.\n", ".git/hooks/post-commit": "#!/bin/sh\n", "~/.claude/settings.json": "{}"} {
		w := setUp(t)
		for range 2 {
			for range maxRepairs {
				w.put(name, theirs)
				w.repairs(Auto, name)
			}
			w.put(name, theirs)
			w.reports(Auto, name, "Mesh has stopped")
			w.check(w.Registry.ForgetRepairs(w.at(name))) // as if ten minutes had passed
			w.reports(Auto, name, "--release")
			w.repairs(Force, name)
		}
	}
}

func TestReleased(t *testing.T) {
	const settings = "# ours\r\n[rules]\r\ndrift = \"repair\" # yes\r\n\r\n[brief]\r\n"
	w := setUp(t, ".mesh.toml", settings)
	for _, file := range []string{w.at(agents), "./" + agents, ".git/hooks/post-commit", "~/.codex/hooks.json", w.at("~/.claude/settings.json")} {
		w.check(Release(w.Root, file))
		w.remove(file)
	}
	w.equal(w.get(".mesh.toml"), strings.Replace(settings, "# yes\r\n",
		"# yes\r\n"+`release = ["AGENTS.md", ".git/hooks/post-commit", "~/.codex/hooks.json", "~/.claude/settings.json"]`+"\r\n", 1))
	before := w.snapshot()
	w.repairs(Auto)
	w.repairs(Force)
	w.init(Options{})
	w.unchanged(before)
	w.contains(fmt.Sprint(Release(w.Root, "README.md")), "not a file that Mesh repairs")
}

func TestWarn(t *testing.T) {
	w := setUp(t, ".mesh.toml", "[rules]\ndrift = \"warn\"\n")
	w.mangle()
	w.reports(Auto, agents, "edited")
	w.repairs(Force, agents)
}

func TestWaitsForQuiet(t *testing.T) {
	w := setUp(t)
	waits := func(name string) {
		t.Helper()
		if found := w.reconcileNow(Auto); len(found) != 1 || !found[0].Retry || found[0].Repaired || found[0].Path != name {
			t.Fatalf("want a retry of %s, got %+v", name, found)
		}
	}
	// The bubble's clock stands still, so "just now" stays so however slow the machine is.
	synctest.Test(t, func(*testing.T) {
		now := time.Now()
		w.mangle()
		w.check(os.Chtimes(w.at(agents), now, now))
		waits(agents)

		time.Sleep(QuietPeriod)
		w.put(".git/index.lock", "")
		w.check(os.Chtimes(w.at(".git/index.lock"), now, now))
		waits(agents)
	})
	w.remove(".git/index.lock")
	w.repairs(Auto, agents)

	synctest.Test(t, func(*testing.T) {
		w.remove(".git/hooks/post-commit")
		w.check(os.Chtimes(w.at(".git/hooks"), time.Now(), time.Now()))
		waits(".git/hooks/post-commit")
	})
}

func TestWriterThatHoldsTheFileLosesNothing(t *testing.T) {
	w := setUp(t)
	w.mangle()
	writer := must(os.OpenFile(w.at(agents), os.O_WRONLY|os.O_APPEND, 0))
	first := w.reconcile(Auto)[0]
	must(writer.WriteString("A late line.\n"))
	w.check(writer.Close())
	if !first.Retry { // the system cannot tell who has a file open
		w.contains(w.get(first.Backup), "A late line.")
		return
	}
	w.repairs(Auto, agents)
	w.contains(w.get(agents), "A late line.")
}

func TestLinkedAwayLater(t *testing.T) {
	w := setUp(t)
	w.put("../outside.md", "Theirs.\n")
	w.remove(agents)
	w.link(agents, "../outside.md")
	w.reports(Force, agents, "outside the work tree")
	if slices.Contains(must(WatchPaths(t.Context(), w.Site)), w.at("../outside.md")) {
		t.Fatal("a file outside the work tree is watched")
	}
}

func TestHooksComeBack(t *testing.T) {
	w := setUp(t)
	stub := w.get(".git/hooks/post-commit")
	w.remove(".git/hooks")
	w.remove("~/.codex")
	w.put("~/.claude/settings.json", "{\n    \"model\": \"x\"\n}\n")
	w.repairs(Auto, "~/.claude/settings.json", "~/.codex/hooks.json", ".git/hooks/post-commit", ".git/hooks/post-merge", ".git/hooks/post-rewrite")
	w.equal(w.get(".git/hooks/post-commit"), stub)
	w.contains(w.get("~/.claude/settings.json"), "{\n    \"model\": \"x\",\n    \"hooks\": {\n        \"SessionStart\"")

	w.check(os.Chmod(w.at(".git/hooks/post-merge"), 0o644))
	w.put(".git/hooks/post-commit", "#!/bin/sh\necho mine\n")
	w.repairs(Auto, ".git/hooks/post-commit", ".git/hooks/post-merge")
	w.equal(w.get(".git/hooks/post-commit"), stub+"echo mine\n")

	w.put("~/.codex/hooks.json", "{broken")
	w.reports(Auto, "~/.codex/hooks.json", "line 1")
}

func TestAnotherBinaryTakesOverOnlyFromAMissingOne(t *testing.T) {
	w := setUp(t)
	first := w.Binary
	w.Binary = w.at("../second/mesh")
	w.script(w.Binary, "")
	w.repairs(Auto)
	w.remove(first)
	if found := w.reconcile(Auto); len(found) != 5 {
		t.Fatalf("got %+v", found)
	}
	w.equal(fmt.Sprint(strings.Count(w.get("~/.codex/hooks.json"), "/mesh hook codex session-start")), "1")
	w.contains(w.get("~/.codex/hooks.json"), w.Binary)
}

func TestSidecarsShareAUserFile(t *testing.T) {
	w := setUp(t)
	w.put("~/.claude/settings.json", `{"model": "x"}`)
	w.age()
	var all sync.WaitGroup
	for range 8 {
		site := w.Site
		site.Registry = must(registry.Open(w.Home))
		all.Go(func() {
			defer site.Registry.Close()
			if _, err := Reconcile(t.Context(), site, config.DefaultProject(), Auto); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	repairs := must(w.Registry.Repairs(w.at("~/.claude/settings.json"), repairPeriod))
	w.equal(fmt.Sprint(repairs, strings.Count(w.get("~/.claude/settings.json"), "; mesh hook claude-code session-start")), "1 1")
}

func TestFreshCloneWithoutARegistry(t *testing.T) {
	w := setUp(t)
	w.git("clone", "-q", ".", "../clone")
	w.Root, w.Registry, w.CloneID = w.at("../clone"), nil, ""
	w.Repo = must(git.Discover(t.Context(), w.Root))
	w.repairs(Check)
	w.mangle()
	w.reports(Check, agents, "edited")
	w.reports(Auto, agents, "edited")
	w.repairs(Force, agents)
	w.put("CLAUDE.md", "New.\n")
	w.reports(Check, "CLAUDE.md", "hides")
}

func TestFolderWithoutGit(t *testing.T) {
	w := newWorld(t)
	w.remove(".git")
	w.Repo = nil
	w.init(Options{})
	w.mangle()
	w.repairs(Auto, agents)
}

func TestNoDriftCostsNoWrite(t *testing.T) {
	w := setUp(t)
	files, log := w.snapshot(), w.get("../data/registry.db-wal")
	w.repairs(Auto)
	w.unchanged(files)
	if w.get("../data/registry.db-wal") != log {
		t.Fatal("the registry was written")
	}
}

func BenchmarkCheck(b *testing.B) {
	w := setUp(b, "CLAUDE.md", strings.Repeat("A rule of ours.\n", 200))
	for b.Loop() {
		must(Reconcile(b.Context(), w.Site, config.DefaultProject(), Check))
	}
}

func BenchmarkCommitHook(b *testing.B) {
	w := newWorld(b)
	w.Binary = must(exec.LookPath("true"))
	w.init(Options{})
	for b.Loop() {
		w.check(exec.Command(w.at(".git/hooks/post-commit")).Run())
	}
}

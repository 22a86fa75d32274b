//go:build web

package webtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAgentsAreGroupedAndRemoved(t *testing.T) {
	b := furnished(t).open("agents")
	b.sees("Adding jitter to card retries")
	b.until(boxesApart + " && document.querySelectorAll('.arrow').length == 1")
	b.press("jx")
	b.told("finance may no longer write to shop")
	b.until("!document.querySelector('.arrow')")
	b.undo("Changed a rule")
	b.visit("agents")
	b.press("jx")
	b.told("finance may no longer write to shop")
	b.press("as\tf\t\r")
	b.told("shop may now write to finance")

	b.mesh("agents", "add", "--description", "<img src=x onerror=alert(1)>")
	b.run("env", "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=one", "mesh", "tool", "mesh_agents", `{"work_summary":"<i>busy</i>"}`)
	b.sees("<img src=x")
	b.sees("<i>busy</i>")
	b.inspect("agents?name=backend", "agents-detail")

	b.visit("agents?name=reports")
	evaluate[string](b, "document.querySelector('[name=group]').value = ''")
	b.press("eshop\tN\t\r")
	b.told("Saved reports")
	var reports struct {
		Group string
		Mode  string `json:"response_mode"`
	}
	if b.decode(&reports, "agents", "show", "reports"); reports.Group != "shop" || reports.Mode != "silent" {
		t.Errorf("reports is %+v", reports)
	}
	b.press("xy")
	b.told("Removed reports")
	b.sees("All are in one group")
}

func TestAgentsAreScannedFor(t *testing.T) {
	w := newWorld(t)
	w.mesh("add", "Deploys are on Tuesdays")
	write := func(project, file, text string) {
		dir := filepath.Join(filepath.Dir(w.Repo), project)
		w.run("git", "init", "--quiet", dir)
		check(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
	}
	write("api", ".mesh.toml", "[agent]\nname = 'api'\npersona = 'Answer in <b>haiku</b>.'\n")
	write("old <i>site", "CLAUDE.md", "# The old site\n")
	b := w.open("agents")
	b.press("s\r")
	b.sees("2 projects to decide on")
	b.sees("old <i>site")

	write("late", "CLAUDE.md", "# Made after the scan\n")
	b.press("jay")
	b.told("The agent api")
	b.press("jx")
	b.told("Scans will pass over")
	b.sees("Nothing to decide") // the redraws have not scanned again
	b.sees("Answer in <b>haiku</b>.")
	b.inspect("agents", "agents-scan")

	// Only the text that was shown can be agreed to.
	agree := func() {
		b.click("[name=digest]")
		b.press("\t\r")
	}
	write("api", ".mesh.toml", "[agent]\nname = 'api'\npersona = 'Answer in limericks.'\n")
	agree()
	b.told("does not hold the persona")
	if shown := b.mesh("agents", "show", "api"); strings.Contains(shown, "that was approved") {
		t.Errorf("a persona was approved unread: %s", shown)
	}
	b.visit("agents")
	b.sees("limericks")
	agree()
	b.told("Approved the persona of api")
	b.press("d")
	b.sees("Access between groups")
	b.visit("agents?name=api")
	b.sees("Approved persona")
}

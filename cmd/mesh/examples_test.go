package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestGettingStartedRuns(t *testing.T) {
	w := newWorld(t).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	check(t, w.Commit("login.go", "package shop\n\n// CheckLogin checks a user's password.\nfunc CheckLogin() {}\n", "Add the login handler"))
	run(t, w, "mesh", "init", "--yes")

	commands := strings.Join(blocksOf(t, "docs/getting-started.md", "sh"), "")
	for command := range strings.Lines(commands) {
		out := run(t, w, "sh", "-c", command)
		asksInVain := strings.HasPrefix(command, "mesh ask") && !strings.HasPrefix(out, "1. ")
		looksInVain := strings.HasPrefix(command, "mesh code") && !strings.Contains(out, "CheckLogin")
		if asksInVain || looksInVain {
			t.Errorf("%s finds nothing:\n%s", command, out)
		}
	}
}

// The README's session is in a real repository. This has the few names that its commands need.
const (
	sampleRemote = `CACHE_TIMEOUT = 10 * 60

def token_check(token, age):
    """Check a login token."""
    return age < CACHE_TIMEOUT
`
	sampleRules = "- `cobbler/yumgen.py`: Generates YUM repository configurations\n"
)

// TestReadmeRuns types the README's session, and wants each line that it shows to be printed.
func TestReadmeRuns(t *testing.T) {
	w := newWorld(t).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
	check(t, w.Commit("cobbler/remote.py", sampleRemote, "Remove the clobber attribute\n\nIt is not needed."))
	check(t, w.Commit("cobbler/yumgen.py", "def generate():\n    return []\n", "Generate repositories"))
	check(t, w.Commit("AGENTS.md", sampleRules, "Add rules"))

	// Where the output depends on the repository, these stand in for what the README shows.
	inSample := map[string]string{
		"mesh init": "is set up",
		`mesh code search "where are login tokens checked?"`: "1. function token_check",
		`mesh ask "why was the clobber attribute removed?"`:  "From the repository:\n-  Remove the clobber attribute",
		"mesh code impact": "Dependents in 1 file, by distance\n1  token_check",
	}

	session := "\n" + strings.Join(blocksOf(t, "README.md", "console"), "")
	for _, step := range strings.Split(session, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		if standIn, ok := inSample[command]; ok {
			shown = standIn
		}
		switch command {
		case "mesh init":
			command += " --yes 2>&1"
		case "mesh code impact":
			edited := strings.Replace(sampleRemote, "10", "30", 1)
			check(t, os.WriteFile(filepath.Join(w.Repo, "cobbler/remote.py"), []byte(edited), 0o644))
		case "mesh check":
			command = "! " + command // it exits with 1 for what is stale
		}

		out := run(t, w, "sh", "-c", command)
		for part := range strings.SplitSeq(shown, "…") {
			if !strings.Contains(withoutParticulars(out), withoutParticulars(part)) {
				t.Errorf("%s prints:\n%s\nbut should have:\n%s", command, out, part)
			}
		}
	}
}

// blocksOf gives a page's fenced blocks in one language.
func blocksOf(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	for _, block := range fenced.FindAllStringSubmatch(readPage(t, filepath.Join(projectRoot, page)), -1) {
		if block[1] == language {
			blocks = append(blocks, block[2])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks
}

// withoutParticulars takes out times, dates, namespaces, hashes and line numbers.
func withoutParticulars(text string) string {
	particular := regexp.MustCompile(`\w{3} \d+ \d\d:\d\d|\d{4}-\d\d-\d\d|\w+-[0-9a-f]{8}\b|\b[0-9a-f]{7,20}\b|:\d+:`)
	return strings.TrimSpace(particular.ReplaceAllString(text, "_"))
}

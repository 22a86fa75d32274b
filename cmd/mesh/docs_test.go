package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const projectRoot = "../.."

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// TestExamplesRun types a page's shell blocks, and wants a bare block to be what was printed by `mesh brief`.
func TestExamplesRun(t *testing.T) {
	for _, page := range []string{"README.md", "docs/getting-started.md"} {
		t.Run(page, func(t *testing.T) {
			w := newWorld(t).With("MESH_MODELS=" + os.Getenv("MESH_MODELS"))
			check(t, w.Commit("login.go", "package shop\n\n// CheckLogin checks a user's password.\nfunc CheckLogin() {}\n", "Add the login handler"))
			run(t, w, "mesh", "init", "--yes")
			printed := map[string]string{}
			for _, block := range fenced.FindAllStringSubmatch(readPage(t, filepath.Join(projectRoot, page)), -1) {
				if block[1] == "" {
					if got, want := withoutHashesOrTimes(printed["mesh brief"]), withoutHashesOrTimes(block[2]); got != want {
						t.Errorf("the brief is:\n%s\nbut the page shows:\n%s", got, want)
					}
					continue
				}
				for line := range strings.Lines(block[2]) {
					if line = strings.TrimSpace(line); !strings.HasPrefix(line, "make ") {
						printed[line] = run(t, w, "sh", "-c", line)
					}
				}
			}
			for line, out := range printed {
				if strings.HasPrefix(line, "mesh ask") && !strings.HasPrefix(out, "1. ") || strings.HasPrefix(line, "mesh code") && !strings.Contains(out, "CheckLogin") {
					t.Errorf("%s finds nothing:\n%s", line, out)
				}
			}
			if printed["mesh brief"] == "" {
				t.Error("the examples no longer print a brief")
			}
		})
	}
}

func withoutHashesOrTimes(text string) string {
	text = regexp.MustCompile(`\w{3} \d+ \d\d:\d\d`).ReplaceAllString(text, "TIME")
	return strings.TrimSpace(regexp.MustCompile(`\b[0-9a-f]{7,8}\b`).ReplaceAllString(text, "HASH"))
}

func manual(t *testing.T) (pages []string) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		found, err := filepath.Glob(filepath.Join(projectRoot, pattern))
		check(t, err)
		pages = append(pages, found...)
	}
	return pages
}

func TestLinksResolve(t *testing.T) {
	t.Parallel()
	links := regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`) // a colon would make it a URL
	for _, page := range manual(t) {
		for _, link := range links.FindAllStringSubmatch(fenced.ReplaceAllString(readPage(t, page), ""), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(readPage(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchorsOf names headings as GitHub does.
func anchorsOf(text string) (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestReadmeListsEveryPage(t *testing.T) {
	t.Parallel()
	_, table, _ := strings.Cut(readPage(t, filepath.Join(projectRoot, "README.md")), "\n## Manual\n")
	for _, page := range manual(t) {
		if name := strings.TrimPrefix(filepath.ToSlash(page), projectRoot+"/"); strings.HasPrefix(name, "docs/") && !strings.Contains(table, "]("+name+")") {
			t.Errorf("the README's table lacks %s", name)
		}
	}
}

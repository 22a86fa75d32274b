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

package index

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// MaxFiles is the most source files that are indexed.
const MaxFiles = 250_000

// listing is what the list of source files was made from. While it holds, git need not be asked again.
type listing struct {
	basis    string
	marks    []mark
	foreign  int // files in no known language
	excluded int
}

// mark is a folder in which a source file could appear, or a file by which git decides what to list.
type mark struct {
	path  string
	stamp stamp
	sum   int64 // of the names in a folder, or of a file's content
}

func (g *Graph) basis(options Options) string {
	return g.tree.Root + "\n" + strings.Join(options.Exclude, "\n")
}

// markOf also returns the folders in a folder.
func (g *Graph) markOf(name string, since time.Time) (m mark, folders []string) {
	content, _ := os.ReadFile(g.absolute(name)) // what cannot be read counts as empty
	entries, _ := os.ReadDir(g.absolute(name))
	for _, entry := range entries {
		if content = append(append(content, entry.Name()...), byte(entry.Type()>>24)); entry.IsDir() && entry.Name() != ".git" {
			folders = append(folders, path.Join(name, entry.Name()))
		}
	}
	return mark{name, stampOf(g.absolute(name), since), sumOf(content)}, folders
}

// recheck returns the listing with new stamps, and whether it still holds. Editors touch a folder each time they save.
func (g *Graph) recheck(d drift) (listing, bool) {
	l := g.listing
	l.marks = slices.Clone(l.marks)
	for i, old := range l.marks {
		if len(d.marks) > 0 && old == d.marks[0] { // they are in the same order
			d.marks = d.marks[1:]
			if l.marks[i], _ = g.markOf(old.path, time.Now()); l.marks[i].sum != old.sum {
				return l, false
			}
		}
	}
	return l, !d.basis
}

// list asks git for the source files.
func (g *Graph) list(ctx context.Context, options Options) (l listing, sources []string, err error) {
	l.basis = g.basis(options)
	began := time.Now()
	all, err := g.tree.Unignored(ctx)
	if err != nil {
		return l, nil, err
	}
	excluded := excluder(all, options.Exclude)
	occupied := map[string]bool{}
	for _, name := range all {
		switch {
		case excluded(name, false):
			l.excluded++
			continue
		case mayBeSource(name):
			sources = append(sources, name)
		default:
			l.foreign++
		}
		for dir := path.Dir(name); !occupied[dir] && !strings.HasSuffix(name, "/"); dir = path.Dir(dir) {
			occupied[dir] = true
		}
	}
	if len(sources) > MaxFiles {
		return l, nil, fmt.Errorf("%s has %d source files, over the limit of %d: leave some out with [code] exclude in .mesh.toml", g.tree.Root, len(sources), MaxFiles)
	}
	watched, err := g.tree.ListingFiles(ctx)
	for watched = append(watched, "."); err == nil && len(watched) > 0; {
		var vacant []string // git shows nothing in them, so they are either ignored or may yet get a file
		for i := 0; i < len(watched); i++ {
			m, folders := g.markOf(watched[i], began)
			if m.stamp == unsure { // git may have seen it otherwise
				m.sum = 0
			}
			l.marks = append(l.marks, m)
			if m.path != "." && !occupied[m.path] && g.isRepository(m.path) { // all that matters is whether it stays one
				continue
			}
			if rules := path.Join(m.path, ".gitignore"); isFile(g.absolute(rules)) {
				watched = append(watched, rules)
			}
			for _, folder := range folders {
				if occupied[folder] {
					watched = append(watched, folder)
				} else if !excluded(folder, true) {
					vacant = append(vacant, folder)
				}
			}
		}
		watched, err = g.tree.WithoutIgnored(ctx, vacant)
	}
	return l, sources, err
}

func (g *Graph) isRepository(folder string) bool {
	_, err := os.Lstat(g.absolute(folder + "/.git"))
	return err == nil
}

func isFile(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode().IsRegular()
}

// excluder matches what the project excludes, and other people's code that package managers put in the tree.
func excluder(all, patterns []string) func(name string, isDir bool) bool {
	vendored := []string{"node_modules/", "bower_components/", "site-packages/"}
	for _, name := range all {
		if dir, file := path.Split(name); path.Base(dir) == "vendor" && (file == "modules.txt" || file == "autoload.php") {
			vendored = append(vendored, dir)
		}
	}
	var rules []gitignore.Pattern
	for _, pattern := range patterns {
		rules = append(rules, gitignore.ParsePattern(pattern, nil))
	}
	return func(name string, isDir bool) bool {
		if len(rules) > 0 && gitignore.NewMatcher(rules).Match(strings.Split(name, "/"), isDir) {
			return true
		}
		name = "/" + name + "/"
		return slices.ContainsFunc(vendored, func(dir string) bool {
			at := strings.Index(name, dir)
			return at > 0 && name[at-1] == '/'
		})
	}
}

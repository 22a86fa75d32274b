package index

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"mesh/engine/guard"
	"mesh/engine/stamp"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// MaxFiles is the most source files that are indexed.
const MaxFiles = 250_000

// listing is what the list of source files was made from. While it holds, git need not be asked again.
type listing struct {
	settings string // see settingsKey
	watched  []watchedPath
	foreign  []string // the files in no known language
	excluded int
}

// watchedPath is a folder in which a source file could appear, or a file by which git decides what to list.
type watchedPath struct {
	path  string
	stamp stamp.Stamp
	sum   int64 // of the names in a folder, or of a file's content
}

// settingsKey has the work tree's root and the patterns that are excluded, one to a line.
func (g *Graph) settingsKey(options Options) string {
	return g.tree.Root + "\n" + strings.Join(options.Exclude, "\n")
}

// excludedPatterns reads the patterns back from the listing.
func (g *Graph) excludedPatterns() []string {
	patterns := strings.TrimPrefix(g.listing.settings, g.Root())
	return strings.FieldsFunc(patterns, func(r rune) bool { return r == '\n' })
}

// watch records a file or folder as it is now. It also returns the folders in a folder.
func (g *Graph) watch(name string, since time.Time) (w watchedPath, folders []string) {
	const typeShift = 24 // brings a mode's bits for folders and links into one byte

	// One of these fails, and what cannot be read counts as empty.
	content, _ := os.ReadFile(g.absolute(name))
	entries, _ := os.ReadDir(g.absolute(name))
	for _, entry := range entries {
		content = append(content, entry.Name()...)
		content = append(content, byte(entry.Type()>>typeShift))
		if entry.IsDir() && entry.Name() != ".git" {
			folders = append(folders, path.Join(name, entry.Name()))
		}
	}
	return watchedPath{path: name, stamp: stamp.Of(g.absolute(name), since), sum: sumOf(content)}, folders
}

// recheck returns the listing with new stamps, and whether it still holds. Editors touch a folder each time they save.
func (g *Graph) recheck(d drift) (l listing, holds bool) {
	l = g.listing
	l.watched, holds = g.restamp(l.watched, d.watched)
	return l, holds && !d.settings
}

// restamp gives new stamps to the touched ones of some paths, which are in the same order. It stops at one that has changed.
func (g *Graph) restamp(all, touched []watchedPath) (watched []watchedPath, holds bool) {
	watched = slices.Clone(all)
	for i, old := range watched {
		if len(touched) == 0 || old != touched[0] {
			continue
		}
		touched = touched[1:]
		watched[i], _ = g.watch(old.path, time.Now())
		if watched[i].sum != old.sum {
			return watched, false
		}
	}
	return watched, true
}

// list asks git for the source files.
func (g *Graph) list(ctx context.Context, options Options) (l listing, sources []string, err error) {
	began := time.Now()
	all, err := g.tree.Unignored(ctx)
	if err != nil {
		return listing{}, nil, err
	}

	l.settings = g.settingsKey(options)
	isExcluded := g.excluder(all, options.Exclude)
	for _, name := range all {
		switch {
		case isExcluded(name, false):
			l.excluded++
		case mayBeSource(name):
			sources = append(sources, name)
		default:
			l.foreign = append(l.foreign, name)
		}
	}
	if len(sources) > MaxFiles {
		return listing{}, nil, fmt.Errorf("%s has %d source files, over the limit of %d: leave some out with [code] exclude in .mesh.toml",
			g.tree.Root, len(sources), MaxFiles)
	}

	l.watched, err = g.watchTree(ctx, began, foldersOf(slices.Concat(sources, l.foreign)), isExcluded)
	if err != nil {
		return listing{}, nil, err
	}
	return l, sources, nil
}

// foldersOf gives the folders that hold some files, at any depth.
func foldersOf(files []string) map[string]bool {
	occupied := map[string]bool{}
	for _, name := range files {
		if strings.HasSuffix(name, "/") { // a repository of its own
			continue
		}
		for dir := path.Dir(name); !occupied[dir]; dir = path.Dir(dir) {
			occupied[dir] = true
		}
	}
	return occupied
}

// watchTree records git's own settings, and each folder that is not ignored, with its .gitignore.
func (g *Graph) watchTree(ctx context.Context, since time.Time, occupied map[string]bool, isExcluded excluder) ([]watchedPath, error) {
	queue, err := g.tree.ListingFiles(ctx)
	if err != nil {
		return nil, err
	}
	queue = append(queue, ".")

	var watched []watchedPath
	for len(queue) > 0 {
		var vacant []string // git shows nothing in them, so they are either ignored or may yet get a file

		for i := 0; i < len(queue); i++ { // the queue grows meanwhile
			w, folders := g.watch(queue[i], since)
			if w.stamp == stamp.Unsure { // git may have seen it otherwise
				w.sum = 0
			}
			watched = append(watched, w)

			// Of a nested repository, all that matters is whether it stays one.
			if w.path != "." && !occupied[w.path] && g.isRepository(w.path) {
				continue
			}
			if rules := path.Join(w.path, ".gitignore"); isFile(g.absolute(rules)) {
				queue = append(queue, rules)
			}
			for _, folder := range folders {
				if occupied[folder] {
					queue = append(queue, folder)
				} else if !isExcluded(folder, true) {
					vacant = append(vacant, folder)
				}
			}
		}

		queue, err = g.tree.WithoutIgnored(ctx, vacant)
		if err != nil {
			return nil, err
		}
	}
	return watched, nil
}

func (g *Graph) isRepository(folder string) bool {
	_, err := os.Lstat(g.absolute(folder + "/.git"))
	return err == nil
}

func isFile(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.Mode().IsRegular()
}

// An excluder reports whether a path is left out of the index.
type excluder func(name string, isDir bool) bool

// excluder is newExcluder, and also leaves out a path that holds a secret. It cannot be redacted, since it would then name no file.
func (g *Graph) excluder(all, patterns []string) excluder {
	matches := newExcluder(all, patterns)
	return func(name string, isDir bool) bool { return matches(name, isDir) || g.hasSecretIn(name) }
}

// hasSecretIn asks the guard only about a path that the index has not taken in before.
func (g *Graph) hasSecretIn(name string) bool {
	_, isForeign := slices.BinarySearch(g.listing.foreign, name)
	return !isForeign && g.File(name) == nil && guard.HasSecret(name)
}

// withoutSecret is a path as a diff may show it.
func (g *Graph) withoutSecret(name string) string {
	if g.hasSecretIn(name) {
		return guard.Quoted(name, guard.MaxText)
	}
	return name
}

// newExcluder matches the project's patterns, and other people's code that package managers put among all the files.
func newExcluder(all, patterns []string) excluder {
	vendored := []string{"node_modules/", "bower_components/", "site-packages/"}
	for _, name := range all {
		dir, file := path.Split(name)
		if path.Base(dir) == "vendor" && (file == "modules.txt" || file == "autoload.php") {
			vendored = append(vendored, dir)
		}
	}
	var rules []gitignore.Pattern
	for _, pattern := range patterns {
		rules = append(rules, gitignore.ParsePattern(pattern, nil))
	}
	matcher := gitignore.NewMatcher(rules)

	return func(name string, isDir bool) bool {
		if len(rules) > 0 && matcher.Match(strings.Split(name, "/"), isDir) {
			return true
		}
		name = "/" + name + "/"
		return slices.ContainsFunc(vendored, func(dir string) bool {
			at := strings.Index(name, dir)
			return at > 0 && name[at-1] == '/'
		})
	}
}

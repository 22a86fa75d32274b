package index

import (
	"context"
	"os"
	"path"
	"slices"
)

// EachText reads the work tree's own text files, in whatever language, on all cores. That includes those which the project excludes.
// What read returns is run on the caller's goroutine.
func (g *Graph) EachText(ctx context.Context, read func(name string, text []byte) func()) error {
	return g.eachText(ctx, nil, func(string) bool { return true }, read)
}

// EachTextOf is EachText for the files that are wanted, and that the project does not exclude.
func (g *Graph) EachTextOf(ctx context.Context, isWanted func(name string) bool, read func(name string, text []byte) func()) error {
	return g.eachText(ctx, g.excludedPatterns(), isWanted, read)
}

func (g *Graph) eachText(ctx context.Context, excluded []string, isWanted func(string) bool, read func(string, []byte) func()) error {
	all, err := g.tree.Unignored(ctx)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return err
	}
	defer root.Close()

	isExcluded := g.excluder(all, excluded)
	all = slices.DeleteFunc(all, func(name string) bool { return !isWanted(name) || isExcluded(name, false) || isAsset(name) })
	return inParallel(ctx, all, func(name string) func() error {
		text, state := contentOf(root, name)
		if state != Whole || isBinary(text) {
			return func() error { return nil }
		}
		finish := read(name, text)
		return func() error {
			finish()
			return nil
		}
	})
}

// Source is what a file holds now, or nil if it cannot be read. It has not passed the guard, so it is for judging and not for showing.
func (g *Graph) Source(f *File) []byte {
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return nil
	}
	defer root.Close()
	content, _ := contentOf(root, f.Path)
	return content
}

// isAsset spares the reading of images, fonts, archives and translations, which are often most of the files.
func isAsset(name string) bool {
	switch path.Ext(name) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".svg", ".woff", ".woff2", ".ttf", ".pdf", ".zip", ".gz", ".jar", ".po", ".mo":
		return true
	}
	return false
}

package index

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"
)

// EachText reads the work tree's own text files, in whatever language, on all cores. What read returns is run on the caller's goroutine.
func (g *Graph) EachText(ctx context.Context, read func(name string, text []byte) func()) error {
	all, err := g.tree.Unignored(ctx)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return err
	}
	defer root.Close()
	vendored := excluder(all, nil)
	assets := strings.Fields(".png .jpg .jpeg .gif .webp .ico .svg .woff .woff2 .ttf .pdf .zip .gz .jar .po .mo") // often most of the files
	all = slices.DeleteFunc(all, func(name string) bool { return vendored(name, false) || slices.Contains(assets, path.Ext(name)) })
	return inParallel(ctx, all, func(name string) func() error {
		then := func() {}
		if text, state := contentOf(root, name); state == Whole && bytes.IndexByte(text, 0) < 0 {
			then = read(name, text)
		}
		return func() error { then(); return nil }
	})
}

package index

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"mesh/engine/git"
)

// Revision is a changed file. An end is nil where the file is absent, or has no outline.
type Revision struct {
	git.FileChange
	Before, After *Version
}

// Version is a file at one end of a diff.
type Version struct {
	*File
	Digests []int64 // of each definition's own code, without its members, comments and layout
}

// Text is what a definition says of itself.
func (v *Version) Text(n int32) Text { return v.texts[n] }

// readVersion parses only what the index does not have.
func (g *Graph) readVersion(name string, content []byte) (v *Version, err error) {
	f := g.File(name)
	switch {
	case content == nil:
		return nil, nil
	case f.Outline() != nil && f.sum == sumOf(content):
		same := *f
		same.texts, err = g.Texts(f)
		f = &same
	default:
		if f = Read(name, content); f == nil {
			return nil, nil
		}
	}
	return &Version{f, digests(f.Outline(), content)}, err
}

// Revisions outlines both ends of a diff's files.
func (g *Graph) Revisions(ctx context.Context, d git.Diff, files []git.FileChange) ([]Revision, error) {
	const atOnce = 500 // files whose content is in memory
	isSource, err := g.sourceFilter(ctx, files)
	root, rootErr := os.OpenRoot(g.Root())
	if err := cmp.Or(rootErr, err); err != nil {
		return nil, err
	}
	defer root.Close()
	type job struct {
		into    **Version
		name    string
		object  string // or "" for the file on disk
		content []byte
	}
	revisions := make([]Revision, len(files))
	var jobs []job
	for i, file := range files {
		r := &revisions[i]
		r.FileChange = file
		if old := cmp.Or(file.From, file.Path); file.Status != 'A' && isSource(old) {
			jobs = append(jobs, job{into: &r.Before, name: old, object: d.From + ":" + old})
		}
		if file.Status != 'D' && isSource(file.Path) {
			if jobs = append(jobs, job{into: &r.After, name: file.Path}); d.To != git.WorkTree {
				jobs[len(jobs)-1].object = d.To + ":" + file.Path
			}
		}
	}
	for batch := range slices.Chunk(jobs, atOnce) {
		batch, objects, places := slices.Clone(batch), []string{}, []int{}
		for i, j := range batch {
			if j.object != "" {
				objects, places = append(objects, j.object), append(places, i)
			}
		}
		err := g.tree.Contents(ctx, objects, func(i int, content []byte) { batch[places[i]].content = content })
		err = cmp.Or(err, inParallel(ctx, batch, func(j job) func() error {
			if j.object == "" {
				j.content, _ = contentOf(root, j.name)
			}
			version, err := g.readVersion(j.name, j.content)
			*j.into = version
			return func() error { return err }
		}))
		if err != nil {
			return nil, err
		}
	}
	return revisions, nil
}

// sourceFilter picks the files that the index has, or would have if they were on disk.
func (g *Graph) sourceFilter(ctx context.Context, files []git.FileChange) (isSource func(string) bool, err error) {
	var all []string
	if g.listing.excluded > 0 && slices.ContainsFunc(files, func(f git.FileChange) bool { return Reads(f.Path) && g.File(f.Path) == nil }) {
		all, err = g.tree.Unignored(ctx)
	}
	for _, file := range files {
		all = append(all, file.Path)
	}
	excluded := excluder(all, strings.FieldsFunc(strings.TrimPrefix(g.listing.basis, g.Root()), func(r rune) bool { return r == '\n' }))
	return func(name string) bool {
		return mayBeSource(name) && !strings.Contains(name, "\n") && !excluded(name, false)
	}, err
}

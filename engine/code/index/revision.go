package index

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"mesh/engine/git"
)

// Revision is a changed file. A version is nil where the file is absent, or has no outline.
type Revision struct {
	git.FileChange
	Before, After *Version
}

// Version is a file on one side of a diff.
type Version struct {
	*File
	Digests []int64 // of each definition's own code, without its members, comments and layout
}

// Text returns the signature and doc of the file's nth definition.
func (v *Version) Text(n int32) Text { return v.texts[n] }

// versionJob is a version that is yet to be read.
type versionJob struct {
	into    **Version
	name    string
	object  string // in git, or "" for the file on disk
	content []byte
}

// Revisions outlines both sides of a diff's files.
func (g *Graph) Revisions(ctx context.Context, d git.Diff, files []git.FileChange) ([]Revision, error) {
	const filesInMemory = 500
	root, err := os.OpenRoot(g.Root())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	isSource, err := g.sourceFilter(ctx, files)
	if err != nil {
		return nil, err
	}

	revisions := make([]Revision, len(files))
	var jobs []versionJob
	for i, file := range files {
		r := &revisions[i]
		r.FileChange = file
		oldPath := cmp.Or(file.From, file.Path)
		if file.Status != 'A' && isSource(oldPath) {
			jobs = append(jobs, versionJob{into: &r.Before, name: oldPath, object: d.From + ":" + oldPath})
		}
		if file.Status != 'D' && isSource(file.Path) {
			job := versionJob{into: &r.After, name: file.Path}
			if d.To != git.WorkTree {
				job.object = d.To + ":" + file.Path
			}
			jobs = append(jobs, job)
		}
		r.Path = g.withoutSecret(file.Path)
		r.From = g.withoutSecret(file.From)
	}

	for batch := range slices.Chunk(jobs, filesInMemory) {
		// The contents go into a copy, so that they are freed after each batch.
		if err := g.readVersions(ctx, root, slices.Clone(batch)); err != nil {
			return nil, err
		}
	}
	return revisions, nil
}

func (g *Graph) readVersions(ctx context.Context, root *os.Root, jobs []versionJob) error {
	var objects []string
	var inGit []*versionJob
	for i, job := range jobs {
		if job.object != "" {
			objects = append(objects, job.object)
			inGit = append(inGit, &jobs[i])
		}
	}
	err := g.tree.Contents(ctx, objects, func(i int, content []byte) { inGit[i].content = content })
	if err != nil {
		return err
	}

	return inParallel(ctx, jobs, func(job versionJob) func() error {
		if job.object == "" {
			job.content, _ = contentOf(root, job.name) // a file that is skipped has no version
		}
		version, err := g.readVersion(job.name, job.content)
		*job.into = version
		return func() error { return err }
	})
}

// readVersion outlines some content, or returns nil if it has no outline. It parses only what the index does not have.
func (g *Graph) readVersion(name string, content []byte) (*Version, error) {
	if content == nil {
		return nil, nil
	}

	f := g.File(name)
	if f.Outline() != nil && f.sum == sumOf(content) {
		texts, err := g.Texts(f)
		if err != nil {
			return nil, err
		}
		withTexts := *f
		withTexts.texts = texts
		f = &withTexts
	} else {
		f = Read(name, content)
	}
	if f == nil {
		return nil, nil
	}
	return &Version{File: f, Digests: digests(f.Outline(), content)}, nil
}

// sourceFilter picks the files that the index has, or would have if they were on disk.
func (g *Graph) sourceFilter(ctx context.Context, files []git.FileChange) (isSource func(string) bool, err error) {
	// Only a list of all files shows which folders are vendored, and it is worth asking for only if some may be.
	var all []string
	isUnindexed := func(f git.FileChange) bool { return Reads(f.Path) && g.File(f.Path) == nil }
	if g.listing.excluded > 0 && slices.ContainsFunc(files, isUnindexed) {
		all, err = g.tree.Unignored(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		all = append(all, file.Path)
	}

	isExcluded := g.excluder(all, g.excludedPatterns())
	return func(name string) bool {
		return mayBeSource(name) && !strings.Contains(name, "\n") && !isExcluded(name, false)
	}, nil
}

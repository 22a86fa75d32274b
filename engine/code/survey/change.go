package survey

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"mesh/engine/git"
	"mesh/engine/identifier"
)

// Change is how the work tree differs from a commit.
type Change struct {
	repo  *git.Repo
	from  string // empty before the first commit
	files map[string]git.FileChange
	added map[string][]lineRange
}

type lineRange struct{ first, last int }

// ReadChange compares the work tree with a commit.
func ReadChange(ctx context.Context, repo *git.Repo, from string) (*Change, error) {
	diff := git.Diff{From: from, To: git.WorkTree}
	files, err := repo.Changed(ctx, diff)
	if err != nil {
		return nil, err
	}
	c := &Change{repo: repo, from: from, files: map[string]git.FileChange{}, added: map[string][]lineRange{}}
	for _, file := range files {
		c.files[file.Path] = file
	}
	err = repo.Added(ctx, diff, func(a git.Addition) {
		breaks := bytes.Count(bytes.TrimSuffix(a.Text, []byte("\n")), []byte("\n"))
		c.added[a.Path] = append(c.added[a.Path], lineRange{a.Line, a.Line + breaks})
	})
	return c, err
}

// Paths lists the changed files.
func (c *Change) Paths() []string { return slices.Sorted(maps.Keys(c.files)) }

// touches reports whether a file is part of the change. Without a change, every file is.
func (c *Change) touches(name string) bool {
	if c == nil {
		return true
	}
	_, found := c.files[name]
	return found
}

// adds reports whether the change wrote any of some lines. Without a change, all count.
func (c *Change) adds(name string, first, last int) bool {
	return c == nil || slices.ContainsFunc(c.added[name], func(r lineRange) bool { return r.first <= last && first <= r.last })
}

// formerPath is what a file was called before the change.
func (c *Change) formerPath(name string) string { return cmp.Or(c.files[name].From, name) }

// eachFormer gives visit what the changed files held before, under the paths that they had.
func (c *Change) eachFormer(ctx context.Context, visit func(name string, content []byte)) error {
	var names, objects []string
	for name, file := range c.files {
		if file.Status != 'A' {
			names = append(names, c.formerPath(name))
			objects = append(objects, c.from+":"+c.formerPath(name))
		}
	}
	return c.repo.Contents(ctx, objects, func(i int, content []byte) { visit(names[i], content) })
}

// formerWords gives the words that the changed files had before.
func (c *Change) formerWords(ctx context.Context) (map[string]bool, error) {
	if c == nil {
		return nil, nil
	}
	words := map[string]bool{}
	err := c.eachFormer(ctx, func(_ string, content []byte) {
		for word := range bytes.FieldsFuncSeq(content, func(r rune) bool { return !identifier.IsPart(r) }) {
			words[string(word)] = true
		}
	})
	return words, err
}

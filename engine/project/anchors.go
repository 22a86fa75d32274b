package project

import (
	"context"
	"errors"
	"slices"

	"mesh/engine/code/filesearch"
	"mesh/engine/code/index"
	"mesh/engine/rank"
)

// codeIndex finds the files in which to look for a new memory's anchors. It serves one call, so it looks at the disk once.
type codeIndex struct {
	p        *Project
	index    *Index
	graph    *index.Graph
	contents *index.Corpus
	tooLarge bool // it has no index yet, and too many files to wait for one
}

// quickToIndex is how many files a writer waits for, if they are not indexed yet.
const quickToIndex = 3000

var errNotIndexed = errors.New("the code is not indexed yet")

func (c *codeIndex) Defining(ctx context.Context, names []string) (map[string][]string, error) {
	if err := c.loadGraph(ctx); err != nil {
		return nil, err
	}
	defining := map[string][]string{}
	for _, name := range names {
		for _, symbol := range c.graph.Named(name) {
			if symbol.Def().Name == name {
				defining[name] = append(defining[name], symbol.File.Path)
			}
		}
	}
	return defining, nil
}

func (c *codeIndex) MayMention(ctx context.Context, name string) bool {
	if err := c.loadContents(ctx); err != nil {
		return true
	}
	// In a file the name may be the end of a longer one, as in process.env.API_URL, so only its parts are sure to be there.
	words := slices.DeleteFunc(index.WordsOf(name), func(w index.Word) bool { return w.Kind == rank.Identifier })
	return c.contents.HasTogether(words)
}

func (c *codeIndex) Outline(name string, content []byte) *index.File {
	if c.graph == nil { // one file is quicker to parse than the index is to open
		return index.Read(name, content)
	}
	return c.graph.Read(name, content)
}

func (c *codeIndex) Spelling(ctx context.Context, words []string) (paths []string, ok bool) {
	if !c.p.projects.Indexes.LongLived || c.loadGraph(ctx) != nil {
		return nil, false
	}
	paths, ok, err := c.graph.FilesSpelling(ctx, words)
	if errors.Is(err, index.ErrUnread) {
		c.index.readSpellingsSoon(c.graph)
	}
	return paths, ok
}

// readSpellingsSoon works in the background. Until it is done, git searches every file.
func (x *Index) readSpellingsSoon(g *index.Graph) {
	if x.readingSpellings.Swap(true) {
		return
	}
	x.Go(func(ctx context.Context) {
		defer x.readingSpellings.Store(false)
		_ = g.ReadSpellings(ctx) // the next search starts it again
	})
}

func (c *codeIndex) Resembling(ctx context.Context, text string, fewestWords int) ([]string, error) {
	if err := c.loadContents(ctx); err != nil {
		return nil, err
	}
	return filesearch.ByWords(c.contents, text, fewestWords), nil
}

func (c *codeIndex) loadContents(ctx context.Context) error {
	if c.contents != nil {
		return nil
	}
	if err := c.loadGraph(ctx); err != nil {
		return err
	}
	contents, err := c.graph.ContentsWithin(ctx, filesToWaitFor(ctx))
	if err != nil {
		return err
	}
	if contents == nil {
		return errNotIndexed
	}
	c.contents = contents
	return nil
}

func (c *codeIndex) loadGraph(ctx context.Context) error {
	if c.graph != nil {
		return nil
	}
	if c.tooLarge {
		return errNotIndexed
	}
	x, err := c.p.projects.Indexes.Of(ctx, c.p.Place)
	if err != nil {
		return err
	}
	if !x.Exists() {
		files, err := c.p.Repo.Files(ctx)
		if err != nil {
			return err
		}
		if len(files) > filesToWaitFor(ctx) {
			c.tooLarge = true
			return errNotIndexed
		}
	}
	settings, _ := c.p.Config() // status and the brief report what is wrong with it
	return x.View(ctx, index.Options{Exclude: settings.Code.Exclude}, func(g *index.Graph) error {
		c.index = x
		c.graph = g
		return nil
	})
}

// filesToWaitFor is none for a caller with a deadline, such as a hook.
func filesToWaitFor(ctx context.Context) int {
	if _, hurried := ctx.Deadline(); hurried {
		return 0
	}
	return quickToIndex
}

package project

import (
	"context"
	"errors"

	"mesh/engine/code/filesearch"
	"mesh/engine/code/index"
)

// codeIndex finds the files in which to look for a new memory's anchors.
type codeIndex struct{ p *Project }

// quickToIndex is how many files a writer waits for, if they are not indexed yet.
const quickToIndex = 3000

var errNotIndexed = errors.New("the code is not indexed yet")

func (c codeIndex) Defining(ctx context.Context, names []string) (map[string][]string, error) {
	defining := map[string][]string{}
	err := c.view(ctx, func(g *index.Graph) error {
		for _, name := range names {
			for _, symbol := range g.Named(name) {
				if symbol.Def().Name == name {
					defining[name] = append(defining[name], symbol.File.Path)
				}
			}
		}
		return nil
	})
	return defining, err
}

func (c codeIndex) Resembling(ctx context.Context, text string, fewestWords int) (paths []string, err error) {
	err = c.view(ctx, func(g *index.Graph) error {
		contents, err := g.ContentsWithin(ctx, filesToWaitFor(ctx))
		if err != nil {
			return err
		}
		paths = filesearch.ByWords(contents, text, fewestWords)
		return nil
	})
	return paths, err
}

func (c codeIndex) view(ctx context.Context, read func(*index.Graph) error) error {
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
			return errNotIndexed
		}
	}
	settings, _ := c.p.Config() // status and the brief report what is wrong with it
	return x.View(ctx, index.Options{Exclude: settings.Code.Exclude}, read)
}

// filesToWaitFor is none for a caller with a deadline, such as a hook.
func filesToWaitFor(ctx context.Context) int {
	if _, hurried := ctx.Deadline(); hurried {
		return 0
	}
	return quickToIndex
}

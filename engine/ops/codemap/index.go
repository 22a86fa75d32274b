package codemap

import (
	"context"

	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/project"
)

// Index brings a place's index, and the line that the brief has from it, up to date.
func (o *Ops) Index(ctx context.Context, place project.Place) (*index.Graph, error) {
	x, err := o.indexes.Of(ctx, place)
	if err != nil {
		return nil, err
	}
	var graph *index.Graph
	err = o.indexes.View(ctx, place, func(g *index.Graph) error {
		graph = g
		return x.Summarise(g, survey.Summary)
	})
	return graph, err
}

// Census counts a place's code as it was last indexed, or is nil if it never was. It reads no source file.
func (o *Ops) Census(ctx context.Context, place project.Place) (*index.Census, error) {
	if !o.indexes.Peek(place).Exists() {
		return nil, nil
	}
	x, err := o.indexes.Of(ctx, place)
	if err != nil {
		return nil, err
	}
	if !x.Exists() { // it is kept in memory, since the disk is full
		return nil, nil
	}
	g, err := x.Last()
	if err != nil {
		return nil, err
	}
	return new(g.Census()), nil
}

// FillVectors embeds the symbols that wait for a vector, unless another process is at it.
func (o *Ops) FillVectors(ctx context.Context, place project.Place, progress func(done, total int)) error {
	if o.projects.Settings.ReadOnly || !o.embedder.Available() {
		return nil
	}
	x, err := o.indexes.Of(ctx, place)
	if err != nil {
		return err
	}
	return x.FillVectors(ctx, o.embedder, progress)
}

package codemap

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/code/commands"
	"mesh/engine/code/history"
	"mesh/engine/project"
)

// Introduction is what a repository tells of itself before anyone has stored a memory.
type Introduction struct {
	Commands   []commands.Command `json:"commands,omitempty"`
	Highlights []string           `json:"highlights,omitempty"` // of its history
	Try        string             `json:"try,omitempty"`        // a command of Mesh's that tells more
}

// Lines gives the commands and the highlights, one to a line.
func (i Introduction) Lines() (lines []string) {
	for _, c := range i.Commands {
		lines = append(lines, c.String())
	}
	return append(lines, i.Highlights...)
}

// Introduce tells how to work in the caller's repository, and what has been going on there.
func (o *Ops) Introduce(ctx context.Context, c caller.Caller) (Introduction, error) {
	p, err := o.projects.OpenCode(ctx, c)
	if err != nil {
		return Introduction{}, err
	}
	return o.introduce(ctx, p.Place)
}

func (o *Ops) introduce(ctx context.Context, place project.Place) (Introduction, error) {
	h, err := o.indexes.History(ctx, place)
	if err != nil {
		return Introduction{}, err
	}
	pair := h.ClosestPair()
	revert := h.LastRevert()

	intro := Introduction{Commands: o.indexes.Commands(place)}
	for _, highlight := range []history.Highlight{{Text: h.RecentWork()}, pair, revert} {
		if highlight.Text != "" {
			intro.Highlights = append(intro.Highlights, highlight.Text)
		}
	}
	switch {
	case pair.File != "":
		intro.Try = "mesh code impact " + pair.File
	case revert.File != "":
		intro.Try = "mesh why " + revert.File
	case len(intro.Lines()) > 0:
		intro.Try = "mesh code map"
	}
	return intro, nil
}

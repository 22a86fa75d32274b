// Package codemap is the operations on a project's code: looking up, searching and mapping it, and describing changes to it.
package codemap

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/code/fit"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// Ops carries the operations out.
type Ops struct {
	projects *project.Projects
	indexes  *project.Indexes
	embedder *embed.Embedder

	mu      sync.Mutex
	browsed map[*project.Index]*browsedIndex
}

// New returns the operations on some projects' code.
func New(projects *project.Projects, embedder *embed.Embedder) *Ops {
	return &Ops{projects: projects, indexes: projects.Indexes, embedder: embedder, browsed: map[*project.Index]*browsedIndex{}}
}

// LookupRequest names something in the code.
type LookupRequest struct {
	Symbol string `json:"symbol" required:"true" doc:"Name, Type.method, file, file:line or folder"`
	File   string `json:"file" doc:"Narrows a name to a file or folder"`
	Skip   int    `json:"-"` // leaves out the first few of each list of edges, so that a person can page through them

	MaxTokens int `json:"max_tokens" doc:"Default 1500"`
}

// LookupReply is what a name means, and what is known about it.
type LookupReply struct {
	code.Found
	Memories []memory.Memory  `json:"memories,omitempty"`
	Tasks    []task.Headline  `json:"tasks,omitempty"`
	History  []history.Commit `json:"history,omitempty"`
	Warnings []string         `json:"warnings,omitempty"`
	fit.Notice
	project.Scope
}

// Lookup tells what a name in the code means, with the memories, tasks and commits that concern it.
func (o *Ops) Lookup(ctx context.Context, c caller.Caller, request LookupRequest) (reply LookupReply, err error) {
	p, err := o.projects.BeginReadingCode(ctx, c, "lookup")
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	reply.Scope = p.QuotingScope()
	name := code.Name{Symbol: request.Symbol, File: request.File, Relative: pathResolver(p), Skip: request.Skip}
	past := p.StartHistory(ctx)
	defer past()
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) (err error) {
		name.Past, reply.Warnings = past()
		reply.Found, err = code.Lookup(g, name)
		return err
	})
	if err != nil || reply.Ambiguous {
		return reply, err
	}

	reply.History, err = name.Past.Explain(ctx, reply.Part)
	if err != nil {
		return reply, err
	}

	const shown = 5
	p.Refresh(ctx)
	reply.Memories, err = p.Memories.Concerning(p.Caller, reply.Topic, shown)
	if err != nil {
		return reply, err
	}
	p.ExplainEach(ctx, reply.Memories)
	for _, m := range reply.Memories {
		p.Touched(m.ID)
	}
	reply.Tasks, err = p.Tasks.Concerning(p.Caller, &p.Store.TopicCache, reply.Topic, shown)
	return reply, err
}

// pathResolver reads a path as from the caller's folder if something is there, and else as from the top of the work tree.
func pathResolver(p *project.Project) func(name string) string {
	return func(name string) string {
		inTree, inside := git.Relative(p.Root, p.Caller.Dir, name)
		if inside && (filepath.IsAbs(name) || store.Exists(filepath.Join(p.Root, inTree))) {
			return inTree
		}
		return path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
}

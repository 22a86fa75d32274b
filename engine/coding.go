package engine

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
)

// codebase is Knowledge for a call that needs a work tree. Naming a linked project's namespace selects its code.
func (e *Engine) codebase(ctx context.Context, c caller.Caller, effect Effect) (*Project, error) {
	p, err := e.Knowledge(ctx, c, effect)
	if err != nil || p.Root != "" || c.Namespace == "" {
		return p, err
	}
	own := c
	own.Namespace = ""
	if p, err = e.Project(ctx, own, effect); err != nil {
		return nil, err
	}
	linked, err := e.linked(ctx, p)
	for _, other := range linked {
		if other.Namespace == c.Namespace && other.Root != "" {
			other.Caller.Dir = other.Root
			return other, nil
		}
	}
	return nil, cmp.Or(err, errors.New("that namespace has no code here: leave it out, or have a person run `mesh link` on its repository"))
}

// relative reads a path as from the caller's folder if something is there, and else as from the top of the work tree.
func (p *Project) relative(name string) string {
	if inTree, inside := anchor.Relative(p.Root, p.Caller.Dir, name); inside && (filepath.IsAbs(name) || store.Exists(filepath.Join(p.Root, inTree))) {
		return inTree
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

// SymbolRef is Lookup's input.
type SymbolRef struct {
	Symbol string `json:"symbol" required:"true" doc:"Name, Type.method, file, file:line or folder"`
	File   string `json:"file" doc:"Narrows a name to a file or folder"`
}

// LookedUp is Lookup's reply.
type LookedUp struct {
	code.Found
	Memories []memory.Memory `json:"memories,omitempty"`
	Tasks    []task.Headline `json:"tasks,omitempty"`
	Scope
}

// Lookup tells what a name in the code means, and what is known about it.
func (e *Engine) Lookup(ctx context.Context, c caller.Caller, ref SymbolRef) (LookedUp, error) {
	return e.LookupAfter(ctx, c, ref, 0)
}

// LookupAfter is Lookup without the first few of each list of edges, so that a person can page through them.
func (e *Engine) LookupAfter(ctx context.Context, c caller.Caller, ref SymbolRef, skip int) (LookedUp, error) {
	const shown = 5
	return audited(ctx, e.codebase, c, "lookup", Reads, func(p *Project) (out LookedUp, err error) {
		out.Scope = p.quoting()
		err = e.viewCode(ctx, p.Place, func(g *index.Graph) (err error) {
			out.Found, err = code.Lookup(g, code.Name{Symbol: ref.Symbol, File: ref.File, Relative: p.relative, Skip: skip})
			return err
		})
		if err != nil || out.Ambiguous {
			return out, err
		}
		_ = e.CatchUp(ctx, p) // it reports its own failures
		var errs [2]error
		out.Memories, errs[0] = p.Memories.Concerning(p.Caller, out.Topic, shown)
		out.Tasks, errs[1] = p.Tasks.Concerning(p.Caller, &p.store.footprints, out.Topic, shown)
		for _, m := range out.Memories {
			p.touched(m.ID)
		}
		return out, cmp.Or(errs[:]...)
	})
}

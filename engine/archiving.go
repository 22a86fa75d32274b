package engine

import (
	"context"
	"fmt"
	"io"
	"os"

	"mesh/engine/archive"
	"mesh/engine/caller"
	"mesh/engine/registry"
)

func (p *Project) archive() archive.Target {
	return archive.Target{Namespace: p.Name(), DB: p.store.db, Memories: p.Memories, Tasks: p.Tasks}
}

// Exported is Export's reply.
type Exported struct {
	archive.Exported
	Scope
}

// Export writes all of a namespace that may leave this machine.
func (e *Engine) Export(ctx context.Context, c caller.Caller, to io.Writer, format archive.Format) (Exported, error) {
	return audited(ctx, e.Project, c, "export", Reads, func(p *Project) (Exported, error) {
		if err := e.mustHold(p.Name()); err != nil {
			return Exported{}, err
		}
		exported, err := p.archive().Export(to, format)
		return Exported{exported, p.scope()}, err
	})
}

// Imported is Import's reply.
type Imported struct {
	archive.Imported
	Scope
}

// Import brings in what archive.Read found. The memories' vectors follow with FillVectors.
func (e *Engine) Import(ctx context.Context, c caller.Caller, batch *archive.Batch, o archive.Options) (Imported, error) {
	effect := Writes
	if o.DryRun {
		effect = Reads
	} else if o.Overwrite && c.IsAgent() {
		return Imported{}, errOnlyPerson("import --overwrite")
	}
	return audited(ctx, e.Project, c, "import", effect, func(p *Project) (Imported, error) {
		imported, err := p.archive().Import(ctx, p.Caller, batch, o)
		if err == nil && !o.DryRun && p.Repo != nil && imported.Memories.Added+imported.Memories.Corrected+imported.Memories.Overwritten > 0 {
			_ = p.Memories.AnchorArrivals(ctx, p.Repo) // they are stored, with anchors or without
		}
		return Imported{imported, p.scope()}, err
	})
}

func errOnlyPerson(command string) error {
	return fmt.Errorf("only a person can run `mesh %s`: ask them to", command)
}

func (e *Engine) mustHold(namespace string) error {
	if !e.HasStore(namespace) {
		return fmt.Errorf("nothing is stored in %.64s; `mesh namespaces list` has those that hold something", namespace)
	}
	return nil
}

// CheckOutside refuses one of the live files of any store, which only SQLite may touch.
func (e *Engine) CheckOutside(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // what is not there is no store
	}
	namespaces, err := e.Namespaces()
	live := []string{registry.Path(e.Settings.Home)}
	for _, namespace := range namespaces {
		live = append(live, e.StorePath(namespace), e.StorePath(namespace)+"-wal", e.StorePath(namespace)+"-shm")
	}
	for _, file := range live {
		if other, _ := os.Stat(file); os.SameFile(info, other) { // nil is the same as nothing
			return fmt.Errorf("%s is a store that Mesh is using: name another file", path)
		}
	}
	return err
}

package engine

import (
	"context"
	"fmt"
	"io"
	"os"

	"mesh/engine/archive"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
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
		if err == nil && !o.DryRun && p.Repo != nil && imported.Memories.Added+imported.Memories.Overwritten > 0 {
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

// Backup writes a copy of a namespace's whole store.
func (e *Engine) Backup(ctx context.Context, c caller.Caller, to io.Writer) (Done, error) {
	if c.IsAgent() {
		return Done{}, errOnlyPerson("backup")
	}
	return audited(ctx, e.Project, c, "backup", Reads, func(p *Project) (Done, error) {
		if err := e.mustHold(p.Name()); err != nil {
			return Done{}, err
		}
		return Done{"backed_up", p.scope()}, p.store.db.Backup(to)
	})
}

// Restored is Restore's reply.
type Restored struct {
	NamespaceStats
	Snapshot  string `json:"snapshot,omitempty"`  // of what it replaced
	Decrypted bool   `json:"decrypted,omitempty"` // the store was encrypted, and the backup was not
	Left      string `json:"left_team,omitempty"` // the remote that it is no longer shared through
}

// Restore makes a namespace what a backup holds. It may be one whose store no longer opens.
func (e *Engine) Restore(ctx context.Context, c caller.Caller, backup io.Reader, agree func(namespace string) error) (out Restored, err error) {
	if c.IsAgent() {
		return out, errOnlyPerson("restore")
	}
	p, err := e.Project(ctx, c, Erases)
	if p == nil || err != nil && !e.isNamespace(p.Namespace) {
		return out, err
	}
	wasEncrypted := err == nil && p.store.encrypted()
	if e.HasStore(p.Namespace) {
		if err := agree(p.Namespace); err != nil {
			return out, err
		}
	}
	shared := e.teamOf(p.Namespace)
	if out.Snapshot, err = store.Restore(e.StorePath(p.Namespace), e.schema(p.Namespace), backup); err != nil {
		return out, fmt.Errorf("nothing was restored: %w", err)
	}
	if err := e.open(p, Writes); err != nil {
		return out, err
	}
	if out.Left, err = e.team(p).Restored(ctx, shared); err != nil {
		return out, err
	}
	out.NamespaceStats, err = e.statsOf(p.Namespace)
	out.Decrypted = wasEncrypted && !out.Encrypted
	return out, err
}

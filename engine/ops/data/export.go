package data

import (
	"context"
	"fmt"
	"io"
	"os"

	"mesh/engine/archive"
	"mesh/engine/caller"
	"mesh/engine/project"
	"mesh/engine/registry"
	"mesh/engine/team"
)

func archiveOf(p *project.Project) archive.Target {
	return archive.Target{Namespace: p.Name(), DB: p.Store.DB, Memories: p.Memories, Tasks: p.Tasks}
}

// ExportReply counts what was written.
type ExportReply struct {
	archive.Exported
	project.Scope
}

// Export writes all of a namespace that may leave this machine.
func (o *Ops) Export(ctx context.Context, c caller.Caller, to io.Writer, format archive.Format) (reply ExportReply, err error) {
	p, err := o.projects.Begin(ctx, c, "export", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	if err := o.checkHasStore(p.Name()); err != nil {
		return reply, err
	}
	exported, err := archiveOf(p).Export(to, format)
	if err != nil {
		return reply, err
	}
	return ExportReply{exported, p.Scope()}, nil
}

// ImportReply counts what was taken in, and names what was not.
type ImportReply struct {
	archive.Imported
	project.Scope
}

// Import brings in what archive.Read found. The memories get their vectors later.
func (o *Ops) Import(ctx context.Context, c caller.Caller, batch *archive.Batch, options archive.Options) (reply ImportReply, err error) {
	effect := project.Writes
	if options.DryRun {
		effect = project.Reads
	}
	if options.Overwrite && !options.DryRun && c.IsAgent() {
		return reply, project.OnlyPerson("import --overwrite")
	}
	p, err := o.projects.Begin(ctx, c, "import", effect)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	var imported archive.Imported
	bring := func() (err error) {
		imported, err = archiveOf(p).Import(ctx, p.Caller, batch, options)
		return err
	}
	if options.DryRun {
		err = bring()
	} else {
		err = team.Of(p).Bring(ctx, p.Caller, bring)
	}
	if err != nil {
		return reply, err
	}
	changed := imported.Memories.Added + imported.Memories.Corrected + imported.Memories.Overwritten
	if changed > 0 && !options.DryRun {
		p.RefreshImported(ctx)
	}
	return ImportReply{imported, p.Scope()}, nil
}

// CheckNotAStore refuses a path that is one of the live files of any store, which only SQLite may touch.
func (o *Ops) CheckNotAStore(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // what is not there is no store
	}
	namespaces, err := o.stores.Namespaces()
	if err != nil {
		return err
	}
	live := []string{registry.Path(o.settings.Home)}
	for _, namespace := range namespaces {
		db := o.stores.Path(namespace)
		live = append(live, db, db+"-wal", db+"-shm")
	}
	for _, file := range live {
		other, err := os.Stat(file)
		if err == nil && os.SameFile(info, other) {
			return fmt.Errorf("%s is a store that Mesh is using: name another file", path)
		}
	}
	return nil
}

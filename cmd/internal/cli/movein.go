package cli

import (
	"context"
	"fmt"

	"github.com/kballard/go-shellquote"

	"mesh/engine/archive"
	"mesh/engine/caller"
	"mesh/engine/config"
)

// elsewhere is another tool's data that Mesh does not have yet.
type elsewhere struct {
	archive.Found
	into   caller.Caller
	amount string // empty if it cannot be read
}

func (a *app) findElsewhere(ctx context.Context, root string) (all []elsewhere) {
	for _, found := range archive.Discover(root, a.engine.Settings.Home, a.engine.Settings.UserHome, a.getenv) {
		data := elsewhere{Found: found, into: a.caller}
		if found.Shared {
			data.into.Namespace = config.Shared
		}
		if out, err := a.importPath(ctx, data.into, found.Path, archive.Options{DryRun: true}); err == nil {
			if out.Memories.Added+out.Tasks.Added == 0 {
				continue
			}
			data.amount = memoriesAndTasks(out.Memories.Added, out.Tasks.Added)
		}
		all = append(all, data)
	}
	return all
}

func (e elsewhere) advice() string {
	command := []string{"mesh", "import", e.Path}
	if e.Shared {
		command = append(command, "--namespace", config.Shared)
	}
	if e.amount == "" {
		return fmt.Sprintf("%s has data that Mesh cannot read; `%s` says why", e.Tool, shellquote.Join(command...))
	}
	return fmt.Sprintf("%s has %s that Mesh does not; `%s` brings them in", e.Tool, e.amount, shellquote.Join(command...))
}

// offerImports never fails `mesh init`. What is not this project's own would show in every project, so it is only pointed out.
func (a *app) offerImports(ctx context.Context, root string, offer func(question string) bool) (notes []string) {
	for _, data := range a.findElsewhere(ctx, root) {
		if data.Shared || data.amount == "" || !offer(fmt.Sprintf("Import %s from %s (%s)?", data.amount, data.Tool, data.Path)) {
			notes = append(notes, data.advice())
			continue
		}
		out, err := a.importPath(ctx, data.into, data.Path, archive.Options{})
		if err != nil {
			notes = append(notes, fmt.Sprintf("the import from %s failed: %v", data.Tool, err))
			continue
		}
		a.say("Imported %s from %s.", data.amount, data.Tool)
		for _, omission := range out.Omitted {
			a.say("  %s", describeOmission(omission))
		}
	}
	return notes
}

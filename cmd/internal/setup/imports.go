package setup

import (
	"context"
	"fmt"

	"github.com/kballard/go-shellquote"

	"mesh/cmd/internal/words"
	"mesh/engine/archive"
	"mesh/engine/config"
	"mesh/engine/ops/data"
)

// Importable is another tool's data that Mesh does not have yet.
type Importable struct {
	archive.Found
	amount string // such as "3 memories and 1 task"; empty if it cannot be read
}

// Import brings a file or folder into the caller's namespace.
func (r Runner) Import(ctx context.Context, path string, options archive.Options) (data.ImportReply, error) {
	if err := r.Engine.Data.CheckNotAStore(path); err != nil {
		return data.ImportReply{}, err
	}
	batch, err := archive.Read(path, r.Dialog.Passphrase)
	if err != nil {
		return data.ImportReply{}, err
	}
	return r.Engine.Data.Import(ctx, r.Caller, batch, options)
}

// FindImportable looks for other tools' data in a project and in the user's folders.
func (r Runner) FindImportable(ctx context.Context, root string) []Importable {
	var all []Importable
	for _, found := range archive.Discover(root, r.Engine.Settings.Home, r.Engine.Settings.UserHome, r.Getenv) {
		target := r
		if found.Shared {
			target.Caller.Namespace = config.Shared
		}

		trial, err := target.Import(ctx, found.Path, archive.Options{DryRun: true})
		switch {
		case err != nil:
			all = append(all, Importable{Found: found})
		case trial.Memories.Added+trial.Tasks.Added > 0:
			all = append(all, Importable{Found: found, amount: words.MemoriesAndTasks(trial.Memories.Added, trial.Tasks.Added)})
		}
	}
	return all
}

// Advice says what there is, and which command brings it in.
func (i Importable) Advice() string {
	args := []string{"mesh", "import", i.Path}
	if i.Shared {
		args = append(args, "--namespace", config.Shared)
	}
	command := shellquote.Join(args...)

	if i.amount == "" {
		return fmt.Sprintf("%s has data that Mesh cannot read; `%s` says why", i.Tool, command)
	}
	return fmt.Sprintf("%s has %s that Mesh does not; `%s` brings them in", i.Tool, i.amount, command)
}

// offerImports never fails `mesh init`: it returns a note for each source that was not imported.
// Shared data would show in every project, so it is only pointed out.
func (r Runner) offerImports(ctx context.Context, root string, options Options) (notes []string) {
	for _, source := range r.FindImportable(ctx, root) {
		offered := !source.Shared && source.amount != ""
		if !offered || !r.offer(options, fmt.Sprintf("Import %s from %s (%s)?", source.amount, source.Tool, source.Path)) {
			notes = append(notes, source.Advice())
			continue
		}

		imported, err := r.Import(ctx, source.Path, archive.Options{})
		if err != nil {
			notes = append(notes, fmt.Sprintf("the import from %s failed: %v", source.Tool, err))
			continue
		}
		r.Dialog.Say("Imported %s from %s.", source.amount, source.Tool)
		for _, omission := range imported.Omitted {
			r.Dialog.Say("  %s", words.Omission(omission))
		}
	}
	return notes
}

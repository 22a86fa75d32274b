package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/archive"
)

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Replace a namespace's store with a backup",
		Example: "  mesh restore shop.db",
		Long:    "Replace a namespace's store with a backup, keeping a snapshot of what was there.\n\nRunning agents need no restart.",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			return a.restore(ctx, args[0])
		}),
	}
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) restore(ctx context.Context, path string) error {
	if err := a.engine.Data.CheckNotAStore(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("nothing was restored: %w; name a file that `mesh backup` wrote", err)
	}
	defer file.Close()
	if a.engine.Data.IsRegistrySnapshot(path) {
		return a.restoreRegistry(file)
	}

	backup, err := archive.Decrypt(file, a.filePassphrase)
	if err != nil {
		return fmt.Errorf("nothing was restored: %s: %w", path, err)
	}
	out, err := a.engine.Data.Restore(ctx, a.caller, backup, func(namespace string) error {
		return a.mustConfirmRisky(fmt.Sprintf("Replace all that is in %s with %s?", namespace, path))
	})
	if err != nil {
		return err
	}
	a.embedRestored(ctx, out.Namespace)
	return a.print(out, func() {
		a.printf("Restored %s in %s\n", words.MemoriesAndTasks(out.Memories, out.Tasks), out.Namespace)
		if out.Snapshot != "" {
			a.say("What was there is in %s, until the next `mesh forget`.", out.Snapshot)
		}
		if out.Left != "" {
			a.say("It is not shared now; `mesh team join %s` shares it again.", out.Left)
		}
		if out.Decrypted {
			a.say("The backup was of a plain store; `mesh encrypt-db` encrypts it again.")
		}
	})
}

// embedRestored replaces the vectors of a backup that was made under another model. The restore stands if it fails.
func (a *app) embedRestored(ctx context.Context, namespace string) {
	waiting, err := a.unembedded(ctx, namespace)
	if err != nil || waiting == 0 {
		return
	}
	if err := a.embedUnlessMany(ctx, namespace, waiting); err != nil {
		a.say("Some memories are found by keyword only until `mesh setup` succeeds: %v", err)
	}
}

// restoreRegistryReply names the snapshot of the registry that was replaced.
type restoreRegistryReply struct {
	Snapshot string `json:"snapshot,omitempty"`
}

func (a *app) restoreRegistry(snapshot *os.File) error {
	kept, err := a.engine.Data.RestoreRegistry(a.caller, snapshot, func() error {
		return a.mustConfirmRisky("Replace the registry, with its projects, agents and mail, by its snapshot?")
	})
	if err != nil {
		return err
	}
	return a.print(restoreRegistryReply{Snapshot: kept}, func() {
		a.printf("Restored the registry\n")
		if kept != "" {
			a.say("What was there is in %s.", kept)
		}
	})
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/project"
)

func (a *app) setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "setup",
		Short:   "Download the embedding model and its runtime",
		Example: "  mesh setup --yes",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			if err := a.installModel(ctx); err != nil {
				return err
			}
			installed := embed.Locate(engine.ModelOptions(a.engine.Settings))
			return a.print(installed, func() { a.printf("The model is ready in %s\n", a.engine.Settings.Models) })
		}),
	}
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return cmd
}

func (a *app) modelSource() embed.InstallOptions {
	return embed.InstallOptions{
		Endpoint: a.engine.Settings.HFEndpoint,
		Progress: func(name string, done, total int64) {
			a.progressBar(name, done, total, humanize.Bytes(uint64(done)))
		},
	}
}

// installModel gets what is missing of the model, after asking, and embeds what was stored without it.
func (a *app) installModel(ctx context.Context) error {
	if err := a.downloadModel(ctx); err != nil {
		return err
	}
	namespaces, err := a.engine.Projects.Stores.Namespaces()
	if err != nil {
		return err
	}

	var failures []error // one store that cannot be read does not hold the others up
	for _, namespace := range namespaces {
		if err := a.fillVectors(ctx, namespace); err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// offerModel is installModel for `mesh init`, which goes on without the model.
func (a *app) offerModel(ctx context.Context) {
	err := a.installModel(ctx)
	if errors.Is(err, errNotAgreed) {
		a.say("Mesh searches by keyword until you run `mesh setup`.")
	} else if err != nil {
		a.say("Mesh searches by keyword until `mesh setup` succeeds: %v", err)
	}
}

func (a *app) downloadModel(ctx context.Context) error {
	options := engine.ModelOptions(a.engine.Settings)
	downloads, err := embed.Downloads(options, a.modelSource())
	if err != nil {
		return err
	}
	if len(downloads) == 0 {
		return nil
	}
	if a.engine.Settings.NoModelDownload {
		return fmt.Errorf("the model is not in %s, and MESH_NO_MODEL_DOWNLOAD or config.toml forbids downloading it", options.Models)
	}

	var list strings.Builder
	for _, d := range downloads {
		fmt.Fprintf(&list, "  %s (%s) from %s\n", d.Name, humanize.Bytes(uint64(d.Size)), d.Source)
	}
	a.say("To search by meaning, Mesh needs in %s:\n%s", options.Models, &list)
	if err := a.mustConfirm("Download them?"); err != nil {
		return err
	}
	return embed.Install(ctx, options, a.modelSource())
}

func (a *app) fillVectors(ctx context.Context, namespace string) error {
	p, err := a.engine.Projects.Open(ctx, caller.Caller{Namespace: namespace}, project.Reads)
	if err != nil {
		return err
	}
	waiting, err := p.Memories.Unembedded()
	if err != nil {
		return err
	}
	done := 0
	return a.engine.Memories.FillVectors(ctx, namespace, func(filled int) {
		done += filled
		if filled > 0 && done <= waiting {
			a.progressBar(namespace, int64(done), int64(waiting), fmt.Sprintf("%d memories embedded", done))
		}
	})
}

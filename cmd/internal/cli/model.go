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
	"mesh/watcher"
)

func (a *app) setupCommand() *cobra.Command {
	var name string
	var inBackground bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Download the embedding model and its runtime",
		Long: "Download the embedding model and its runtime.\n\n" +
			"--model changes the model for all projects, and embeds their memories again, in the background if they are many.\n" +
			"Running agents need no restart. Without --model, it waits until every memory is embedded.",
		Example: "  mesh setup --yes\n  mesh setup --model " + embed.Multilingual().Name,
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			if inBackground {
				return a.inEachNamespace(ctx, a.engine.Memories.FillVectorsUnlessBusy)
			}
			if err := a.installModel(ctx, name); err != nil {
				return err
			}
			installed := embed.Locate(engine.ModelOptions(a.engine.Settings))
			return a.print(installed, func() { a.printf("The model is ready in %s\n", a.engine.Settings.Models) })
		}),
	}
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	cmd.Flags().StringVar(&name, "model", "", "change to this model: "+strings.Join(embed.Names(), ", "))
	cmd.Flags().BoolVar(&inBackground, "background", false, "only embed what waits, as a change of model does")
	_ = cmd.Flags().MarkHidden("background")
	_ = cmd.RegisterFlagCompletionFunc("model", cobra.FixedCompletions(embed.Names(), cobra.ShellCompDirectiveNoFileComp))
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

// installModel gets what is missing of a model, after asking, and embeds what was stored without it.
// Without a name, that is the model in use.
func (a *app) installModel(ctx context.Context, name string) error {
	if name == "" {
		if err := a.downloadModel(ctx, engine.ModelOptions(a.engine.Settings)); err != nil {
			return err
		}
		return a.inEachNamespace(ctx, a.fillVectors)
	}
	if err := a.changeModel(ctx, name); err != nil {
		return err
	}
	return a.embedAgain(ctx)
}

// embedAgain follows a change of model. Unless the memories are few, it leaves them to a process of their own.
func (a *app) embedAgain(ctx context.Context) error {
	const few = 100
	total := 0
	countErr := a.inEachNamespace(ctx, func(ctx context.Context, namespace string) error {
		waiting, err := a.unembedded(ctx, namespace)
		total += waiting
		return err
	})
	if total <= few || a.engine.Settings.NoAutoDaemon {
		return a.inEachNamespace(ctx, a.fillVectors) // it reports the stores that could not be counted
	}
	if err := watcher.SpawnFiller(a.engine); err != nil {
		return fmt.Errorf("the model is changed, but `mesh setup` must embed the memories: %w", err)
	}
	a.say("%d memories are being embedded in the background, and are found by keyword until then. `mesh status` counts those that wait.", total)
	return countErr
}

// inEachNamespace goes on after a failure, so that one store that cannot be read does not hold the others up.
func (a *app) inEachNamespace(ctx context.Context, work func(ctx context.Context, namespace string) error) error {
	namespaces, err := a.engine.Projects.Stores.Namespaces()
	if err != nil {
		return err
	}
	var failures []error
	for _, namespace := range namespaces {
		if err := work(ctx, namespace); err != nil {
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}

// changeModel leaves the old model in use until the new one is downloaded and has run.
func (a *app) changeModel(ctx context.Context, name string) error {
	if err := embed.CheckName(name); err != nil {
		return err
	}
	if a.engine.Settings.ReadOnly {
		return errors.New("another model would have to embed the memories again, and MESH_READ_ONLY or config.toml forbids writing")
	}
	options := engine.ModelOptions(a.engine.Settings)
	options.Model = name
	if err := a.downloadModel(ctx, options); err != nil {
		return err
	}
	trial := embed.New(options)
	defer trial.Close()
	if _, err := trial.Embed(ctx, "a check"); err != nil {
		return err
	}
	return embed.Choose(options)
}

// offerMultilingual reports whether the user took the model for other languages.
func (a *app) offerMultilingual(ctx context.Context) bool {
	name := embed.Multilingual().Name
	isChange := a.engine.Embedder.Available()
	if isChange && (a.yes || !isTerminal(a.stdin)) { // --yes to a set-up is no yes to replacing the model of all projects
		return false
	}
	a.say("Much of this project's text is not English. The model %s reads some 50 languages, and would serve all your projects.", name)
	ask := a.confirm
	if isChange {
		ask = a.confirmRisky
	}
	if !ask("Use it?") {
		return false
	}
	err := a.installModel(ctx, name)
	if err != nil && !errors.Is(err, errNotAgreed) {
		a.say("`mesh setup --model %s` did not finish: %v", name, err)
	}
	return a.engine.Embedder.Model().Multilingual
}

// offerModel is installModel for `mesh init`, which goes on without the model.
func (a *app) offerModel(ctx context.Context) {
	err := a.installModel(ctx, "")
	if errors.Is(err, errNotAgreed) {
		a.say("Mesh searches by keyword until you run `mesh setup`.")
	} else if err != nil {
		a.say("Mesh searches by keyword until `mesh setup` succeeds: %v", err)
	}
}

func (a *app) downloadModel(ctx context.Context, options embed.Options) error {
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
		if other := d.Fallback; other != nil {
			fmt.Fprintf(&list, "    or, if that fails, %s from %s\n", humanize.Bytes(uint64(other.Size)), other.Source)
		}
	}
	a.say("To search by meaning, Mesh needs in %s:\n%s", options.Models, &list)
	if err := a.mustConfirm("Download them?"); err != nil {
		return err
	}
	return embed.Install(ctx, options, a.modelSource())
}

// embedUnlessMany embeds the memories that have just arrived. Many are left to the sidecar.
func (a *app) embedUnlessMany(ctx context.Context, namespace string, arrived int) error {
	const maxEmbeddedNow = 2000
	if arrived > maxEmbeddedNow {
		a.say("The new memories are found by keyword now. `mesh watch` or `mesh setup` adds search by meaning.")
		return nil
	}
	return a.engine.Memories.FillVectors(ctx, namespace, nil)
}

// unembedded counts a namespace's memories that have no vector of the model in use.
func (a *app) unembedded(ctx context.Context, namespace string) (int, error) {
	p, err := a.engine.Projects.Open(ctx, caller.Caller{Namespace: namespace}, project.Reads)
	if err != nil {
		return 0, err
	}
	return p.Memories.Unembedded()
}

func (a *app) fillVectors(ctx context.Context, namespace string) error {
	waiting, err := a.unembedded(ctx, namespace)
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

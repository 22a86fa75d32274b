package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mesh/capture"
	"mesh/capture/facts"
	"mesh/engine/choice"
	"mesh/engine/guard"
)

func (a *app) captureCommand() *cobra.Command {
	reading := capture.Options{Getenv: a.getenv}
	var stdin bool
	var provider providerFlags
	cmd := &cobra.Command{
		Use:   "capture",
		Short: "Propose memories from the agents' transcripts, for you to review",
		Example: `  mesh capture --dry-run
  mesh capture --file notes.md
  mesh capture --provider ollama --model llama3.2`,
		Args: noArgs,
	}
	cmd.RunE = a.action(func(ctx context.Context, _ []string) error {
		if cmd.Flags().Changed("file") && (stdin || reading.File == "") {
			return errors.New("give either a path with --file, or --stdin")
		}
		if stdin || reading.File == "-" {
			reading.Stdin = a.stdin
		}
		if err := a.setProvider(&reading, provider); err != nil {
			return err
		}
		return a.capture(ctx, reading)
	})
	flags := cmd.Flags()
	flags.StringVarP(&reading.File, "file", "f", "", "read this transcript or text, not the project's latest transcripts")
	flags.BoolVar(&stdin, "stdin", false, "read a transcript or text from stdin")
	flags.BoolVar(&reading.DryRun, "dry-run", false, "show the proposals, and store nothing")
	flags.BoolVar(&reading.Again, "again", false, "read transcripts from their start, not from where the last run ended")
	flags.IntVar(&reading.Limit, "limit", capture.DefaultLimit, "propose at most this many")
	flags.BoolVar(&provider.localOnly, "local-only", false, "refuse to use any provider")
	flags.StringVar(&provider.api, "provider", "", "have a model pick, from redacted text: "+choice.Join[facts.API]())
	flags.StringVar(&provider.model, "model", "", "the provider's model")
	flags.StringVar(&provider.endpoint, "endpoint", "", "the provider's base address")
	flags.BoolVarP(&a.yes, "yes", "y", false, "send to the provider without asking")
	return cmd
}

// setProvider gives the reading the provider that the flags name, if they name one.
func (a *app) setProvider(reading *capture.Options, flags providerFlags) error {
	if flags.api == "" {
		if flags.endpoint != "" || flags.model != "" {
			return errors.New("--endpoint and --model are for a provider: give --provider too")
		}
		return nil
	}
	if flags.localOnly {
		return errors.New("--local-only forbids a provider: leave out one of the two")
	}

	provider, err := facts.NewProvider(facts.API(flags.api), flags.endpoint, flags.model, a.getenv)
	if err != nil {
		return err
	}
	reading.Provider = provider
	reading.Consent = func(pieces []facts.Piece) error { return a.consentToSend(provider, pieces) }
	return nil
}

func (a *app) capture(ctx context.Context, reading capture.Options) error {
	report, err := capture.Read(ctx, a.engine, a.caller, reading)
	if err != nil {
		return err
	}
	if len(report.Proposals) > 0 && !report.DryRun {
		// Vectors let a conflict between two proposals show as soon as both are approved.
		// If this fails, the sidecar or the next search makes them.
		_ = a.engine.Memories.FillVectors(ctx, report.Namespace, nil)
	}
	return a.print(report, func() { a.printCaptured(report, reading) })
}

// consentToSend asks before text leaves the machine. The answer holds for this run only, and an agent cannot give it.
func (a *app) consentToSend(to *facts.Provider, pieces []facts.Piece) error {
	size := 0
	for _, piece := range pieces {
		size += len(piece.Text.String())
	}
	what := fmt.Sprintf("%s of redacted conversation, in %s, to %s at %s",
		humanize.Bytes(uint64(size)), english.Plural(len(pieces), "request", ""), to.Model, to.URL)

	if !a.engine.Settings.AllowCloudCapture {
		if a.caller.IsAgent() {
			return fmt.Errorf("only a person can agree to send %s: ask them to run this, or leave out --provider", what)
		}
		if !a.confirmRisky("Send " + what + "?") {
			return fmt.Errorf("nothing was sent: to send %s, answer yes at a terminal or pass --yes", what)
		}
	}
	a.say("Sending %s.", what)
	return nil
}

func (a *app) printCaptured(report capture.Report, reading capture.Options) {
	for _, p := range report.Proposals {
		id := ""
		if p.ID != "" {
			id = p.ID[:8] + " · "
		}
		a.printf("- %s\n  %s%s · %s\n", p.Content, id, p.Type, guard.OneLine(p.Source))
	}
	a.warn(report.Warnings)
	count := english.Plural(len(report.Proposals), "proposal", "")
	switch {
	case report.Transcripts == 0 && reading.Stdin == nil:
		a.say("No transcript of this project was found; --file reads one from anywhere.")
	case len(report.Proposals) == 0:
		a.say("Nothing new to propose.")
	case report.DryRun:
		a.say("%s; nothing was stored.", count)
	default:
		a.say("%s in quarantine in %s; `mesh review` goes through it.", count, report.Namespace)
	}
	if report.OverLimit {
		a.say("There is more; --again with a higher --limit proposes it.")
	}
}

// providerFlags choose a model that picks the proposals, in place of Mesh's own rules.
type providerFlags struct {
	api       string
	endpoint  string
	model     string
	localOnly bool
}

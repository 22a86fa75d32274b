package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// truthOptions says which facts to replay, and on which history.
type truthOptions struct {
	mesh      string
	clone     string
	factsFile string
	back      int
	tip       string
	verbose   bool
}

func truthCommand() *cobra.Command {
	var opts truthOptions
	cmd := &cobra.Command{
		Use:   "truth CLONE",
		Short: "Store facts, replay real commits, and count the false facts that are flagged",
		Long: `Store facts at an old commit of a local clone, fast-forward, and recall each one.

The facts come from a file with their labels (--facts), or are written from templates
about the clone's Go code and labelled by Go's own parser (--back). CLONE is only read.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.mesh = meshBinary(cmd)
			opts.clone = args[0]
			return runTruth(cmd.Context(), opts, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.factsFile, "facts", "", "a file of labelled facts, as in testdata/truth")
	flags.IntVar(&opts.back, "back", 0, "write template facts this many first-parent commits before the tip")
	flags.StringVar(&opts.tip, "tip", "HEAD", "the commit at which template facts are judged")
	flags.BoolVarP(&opts.verbose, "verbose", "v", false, "list each miss and false alarm")
	cmd.MarkFlagsOneRequired("facts", "back")
	cmd.MarkFlagsMutuallyExclusive("facts", "back")
	cmd.MarkFlagsMutuallyExclusive("facts", "tip")
	return cmd
}

func runTruth(ctx context.Context, opts truthOptions, out io.Writer) error {
	root, err := os.MkdirTemp("", "mesh-truth-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)

	repo, err := newReplay(root, opts.mesh, opts.clone)
	if err != nil {
		return err
	}
	set, err := opts.facts(repo)
	if err != nil {
		return err
	}
	if len(set.Facts) == 0 {
		return errors.New("there are no facts to replay")
	}
	outcomes, err := replayFacts(ctx, repo, set)
	if err != nil {
		return err
	}

	fmt.Fprintf(out, "%d facts, stored at %.10s and recalled at %.10s\n\n", len(set.Facts), set.Base, set.Tip)
	if err := printScores(out, outcomes); err != nil {
		return err
	}
	if opts.verbose {
		printMistakes(out, outcomes)
	}
	return nil
}

func (opts truthOptions) facts(repo *replay) (factSet, error) {
	if opts.factsFile != "" {
		return readFactSet(opts.factsFile)
	}
	change, err := readGoChange(repo, opts.back, opts.tip)
	if err != nil {
		return factSet{}, err
	}
	return factSet{Base: change.base, Tip: change.tip, Facts: change.facts(change.balancedClaims())}, nil
}

// replayFacts keeps one server running across the pull, as an agent's session does.
func replayFacts(ctx context.Context, repo *replay, set factSet) ([]outcome, error) {
	if err := repo.start(set.Base, set.Tip); err != nil {
		return nil, err
	}
	agent, err := repo.Connect(ctx, "meshbench")
	if err != nil {
		return nil, fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()

	stored, err := storeFacts(ctx, agent, set.Facts)
	if err != nil {
		return nil, err
	}
	if err := repo.pull(); err != nil {
		return nil, err
	}
	return recallFacts(ctx, agent, stored)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

// truthSpeed times what verdicts cost, with template facts about a real Go repository.
type truthSpeed struct {
	mesh, clone, tip string
	only             string
	back             int
	memories         int
	anchored         int
	runs             int
	pause            time.Duration
	verbose          bool

	root   string
	change *goChange
	claims []claim
}

func truthSpeedCommand() *cobra.Command {
	var s truthSpeed
	cmd := &cobra.Command{
		Use:   "truth-speed CLONE",
		Short: "Time what anchored facts add to a recall and a brief, on a clone of a Go repository",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s.mesh = meshBinary(cmd)
			s.clone = args[0]
			return s.run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&s.back, "back", 500, "how many first-parent commits are pulled")
	flags.StringVar(&s.tip, "tip", "HEAD", "the commit that is pulled")
	flags.IntVar(&s.memories, "memories", 10000, "how many memories a store holds when reads are timed")
	flags.IntVar(&s.anchored, "anchored", 1000, "how many facts are about the code")
	flags.IntVar(&s.runs, "runs", 100, "how many times each read is timed")
	flags.DurationVar(&s.pause, "pause", 0, "the time between the pull and the first brief")
	flags.StringVar(&s.only, "only", "", `measure only "reads" or only the "pull"`)
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "print the first brief after each pull")
	return cmd
}

func (s *truthSpeed) run(ctx context.Context, out io.Writer) error {
	if s.runs < 1 || s.anchored < 1 || s.memories <= s.anchored {
		return errors.New("--runs and --anchored must be above 0, and --memories above --anchored")
	}
	if !slices.Contains([]string{"", "reads", "pull"}, s.only) {
		return errors.New(`--only takes "reads" or "pull"`)
	}
	root, err := os.MkdirTemp("", "mesh-truth-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	s.root = root

	if err := s.chooseClaims(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%d anchored facts, stored at %.10s and read at %.10s\n", s.anchored, s.change.base, s.change.tip)
	if s.only != "pull" {
		if err := s.timeReads(ctx, out); err != nil {
			return fmt.Errorf("timing reads: %w", err)
		}
	}
	if s.only != "reads" {
		if err := s.timeFirstBriefs(ctx, out); err != nil {
			return fmt.Errorf("timing the first brief: %w", err)
		}
	}
	return nil
}

// chooseClaims takes one claim about each of many definitions, wherever they are.
// Those that become false come last, so that they are the newest and the brief has some.
func (s *truthSpeed) chooseClaims() error {
	repo, err := newReplay(filepath.Join(s.root, "oracle"), s.mesh, s.clone)
	if err != nil {
		return err
	}
	s.change, err = readGoChange(repo, s.back, s.tip)
	if err != nil {
		return err
	}
	var lasting, broken []claim
	taken := map[string]bool{}
	for _, c := range s.change.claims() {
		if taken[c.name] || len(taken) == s.anchored {
			continue
		}
		taken[c.name] = true
		if s.change.after.holds(c) {
			lasting = append(lasting, c)
		} else {
			broken = append(broken, c)
		}
	}
	if len(taken) < s.anchored {
		return fmt.Errorf("the code has only %d definitions to write facts about: lower --anchored", len(taken))
	}
	s.claims = slices.Concat(lasting, broken)
	return nil
}

// startReplay sets Mesh up at the base, in a home of its own.
func (s *truthSpeed) startReplay(name string) (*replay, error) {
	repo, err := newReplay(filepath.Join(s.root, name), s.mesh, s.clone)
	if err != nil {
		return nil, err
	}
	if err := repo.start(s.change.base, s.change.tip); err != nil {
		return nil, err
	}
	return repo, nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// bench is what a row works with.
type bench struct {
	*project
	runs int
	idle time.Duration
	load time.Duration
}

// speedRun is one run of the table.
type speedRun struct {
	bench
	want             size
	mesh, keep, only string
	beside           string
	rounds           int
}

func speedCommand() *cobra.Command {
	var s speedRun
	cmd := &cobra.Command{
		Use:   "speed",
		Short: "Fill a scratch project, and measure time and memory in it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.mesh = meshBinary(cmd)
			return s.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&s.want.Memories, "memories", 10000, "how many memories to fill in")
	flags.IntVar(&s.want.Tasks, "tasks", 2000, "how many tasks to fill in")
	flags.IntVar(&s.runs, "runs", 100, "how many times each thing is timed")
	flags.DurationVar(&s.idle, "idle", 5*time.Second, "how long the idle sidecar is watched")
	flags.DurationVar(&s.load, "load", time.Minute, "how long 64 clients call the HTTP API")
	flags.StringVar(&s.only, "rows", "", "only the rows whose names match this regular expression")
	flags.StringVar(&s.beside, "beside", "", "another binary, which takes turns in a project of its own; with --keep, that is in KEEP-beside")
	flags.IntVar(&s.rounds, "rounds", 1, "how many turns each binary takes at each row")
	flags.StringVar(&s.keep, "keep", "", "fill this folder and keep it, or reuse it; what a run writes stays in it")
	return cmd
}

func (s *speedRun) run(ctx context.Context, out, progress io.Writer) error {
	if s.want.Memories < 1 || s.want.Tasks < 5 || s.runs < 1 || s.rounds < 1 || s.idle <= 0 || s.load <= 0 {
		return errors.New("--memories, --runs, --rounds, --idle and --load must be above 0, and --tasks at least 5")
	}
	only, err := regexp.Compile(s.only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool { return !only.MatchString(r.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name matches %q", s.only)
	}
	own, cleanUp, err := s.open(ctx, s.mesh, s.keep, progress)
	if err != nil {
		return err
	}
	defer cleanUp()
	if s.beside == "" {
		return s.printTable(ctx, out, chosen, own)
	}

	keep := s.keep
	if keep != "" {
		keep = filepath.Clean(keep) + "-beside"
	}
	other, cleanUp, err := s.open(ctx, s.beside, keep, progress)
	if err != nil {
		return err
	}
	defer cleanUp()
	return s.printTable(ctx, out, chosen, own, other)
}

// open fills or reuses a project for one binary.
func (s *speedRun) open(ctx context.Context, mesh, keep string, progress io.Writer) (*bench, func(), error) {
	root, cleanUp, err := workFolder(keep, "mesh-bench-")
	if err != nil {
		return nil, nil, err
	}
	b := s.bench
	b.project, err = openProject(ctx, root, mesh, s.want, progress)
	if err != nil {
		cleanUp()
		return nil, nil, err
	}
	return &b, cleanUp, nil
}

// printTable has a median and a 95th percentile for each binary.
func (s *speedRun) printTable(ctx context.Context, out io.Writer, chosen []row, benches ...*bench) error {
	const line, figures = "%-40s%s %7s  %s\n", " %9s %9s"
	heading := strings.Repeat(fmt.Sprintf(figures, "median", "p95"), len(benches))
	fmt.Fprintf(out, line, fmt.Sprintf("%d memories, %d tasks", s.want.Memories, s.want.Tasks), heading, "guide", "unit")
	for _, r := range chosen {
		samples, err := s.takeTurns(ctx, r, benches)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		var columns strings.Builder
		for _, own := range samples {
			median, p95 := summarise(own)
			fmt.Fprintf(&columns, figures, median, p95)
		}
		fmt.Fprintf(out, line, r.name, columns.String(), r.guide, r.unit)
	}
	return nil
}

// takeTurns gives each binary's samples of a row. A machine's speed drifts, and short turns share that out.
func (s *speedRun) takeTurns(ctx context.Context, r row, benches []*bench) ([][]float64, error) {
	samples := make([][]float64, len(benches))
	for range s.rounds {
		for i, b := range benches {
			turn, err := r.measure(ctx, b)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], turn...)
		}
	}
	return samples, nil
}

// sample takes a reading for each run, after one that warms caches and is thrown away.
func (b *bench) sample(read func() (float64, error)) ([]float64, error) {
	samples := make([]float64, 1+b.runs)
	for i := range samples {
		var err error
		samples[i], err = read()
		if err != nil {
			return nil, err
		}
	}
	return samples[1:], nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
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
	flags.StringVar(&s.keep, "keep", "", "fill this folder and keep it, or reuse it; what a run writes stays in it")
	return cmd
}

func (s *speedRun) run(ctx context.Context, out, progress io.Writer) error {
	if s.want.Memories < 1 || s.want.Tasks < 5 || s.runs < 1 || s.idle <= 0 || s.load <= 0 {
		return errors.New("--memories, --runs, --idle and --load must be above 0, and --tasks at least 5")
	}
	only, err := regexp.Compile(s.only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool { return !only.MatchString(r.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name matches %q", s.only)
	}
	root, cleanUp, err := workFolder(s.keep, "mesh-bench-")
	if err != nil {
		return err
	}
	defer cleanUp()
	s.project, err = openProject(ctx, root, s.mesh, s.want, progress)
	if err != nil {
		return err
	}
	const line = "%-40s %9s %9s %7s  %s\n"
	fmt.Fprintf(out, line, fmt.Sprintf("%d memories, %d tasks", s.Memories, s.Tasks), "median", "p95", "guide", "unit")
	for _, r := range chosen {
		samples, err := r.measure(ctx, &s.bench)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		median, p95 := summarise(samples)
		fmt.Fprintf(out, line, r.name, median, p95, r.guide, r.unit)
	}
	return nil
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

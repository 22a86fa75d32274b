package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

// row is one line of the table.
type row struct {
	name, unit string
	guide      string // for 10,000 memories and 2,000 tasks on two cores
	measure    measure
}

type measure func(context.Context, *bench) (samples []float64, err error)

func rows() []row {
	return slices.Concat([]row{
		{"MCP spawn to initialize", "ms", "7", spawn},
		{"MCP recall of a new query", "ms", "3", overMCP(recallNew)},
		{"HTTP recall of a new query", "ms", "", overHTTP(httpRecall)},
		{"HTTP recall, beyond the engine", "µs", "500", overHTTP(httpOverhead)},
		{"MCP learn", "ms", "4", overMCP(learnNew)},
		{"16 writers: acknowledged", "a second", "400", writesPerSecond},
		{"16 writers: 99th percentile", "ms", "250", slowestWrites},
		{"16 writers, with sidecar: acknowledged", "a second", "400", withSidecar(writesPerSecond)},
		{"16 writers, with sidecar: 99th", "ms", "250", withSidecar(slowestWrites)},
		{"MCP task create", "ms", "", taskCreate},
		{"MCP task update", "ms", "", taskUpdate},
		{"MCP task list", "ms", "", overMCP(taskList)},
		{"MCP brief", "ms", "", overMCP(brief)},
		{"MCP log", "ms", "", overMCP(changelog)},
		{"SessionStart hook", "ms", "12", asProcess(sessionStart)},
		{"SessionStart hook, with sidecar", "ms", "12", withSidecar(asProcess(sessionStart))},
		{"prompt hook", "ms", "120", asProcess(promptHook)},
		{"prompt hook, with sidecar", "ms", "15", withSidecar(asProcess(promptHook))},
		{"before-edit hook", "ms", "10", asProcess(editHook("pre-tool"))},
		{"after-edit hook", "ms", "10", asProcess(editHook("post-tool"))},
		{"before-edit hook, with sidecar", "ms", "10", withSidecar(asProcess(editHook("pre-tool")))},
		{"after-edit hook, with sidecar", "ms", "10", withSidecar(asProcess(editHook("post-tool")))},
		{"commit, slower by", "ms", "20", commitDelay},
		{"commit, slower by, with sidecar", "ms", "20", withSidecar(commitDelay)},
		{"commit in 50,000 files, slower by", "ms", "20", inNewRepositories(commitAmongManyFiles)},
		{"rebase of 100 commits, slower by", "ms", "1000", inNewRepositories(rebaseDelay)},
		{"catch-up of a 10,000-file commit", "ms", "", inNewRepositories(hugeCommit)},
		{"catch-up of 10,000 commits", "ms", "5000", inNewRepositories(catchUp(false))},
		{"catch-up of 10,000 commits, RSS", "MB", "150", inNewRepositories(catchUp(true))},
		{"mail: send", "ms", "2", inNewRepositories(sendMail(false))},
		{"mail: send until a poll returns", "ms", "10", inNewRepositories(sendMail(true))},
		{"mail: 10,000 among 50 sessions", "ms", "", inNewRepositories(exchangeMail)},
		{"agents scan of 100,000 folders", "ms", "2000", inNewRepositories(scanFolders)},
		{"CLI ask", "ms", "", asProcess(ask)},
		{"CLI ask, with sidecar", "ms", "", withSidecar(asProcess(ask))},
		{"CLI add", "ms", "", asProcess(add)},
		{"CLI add, with sidecar", "ms", "", withSidecar(asProcess(add))},
		{"server RSS before the model", "MB", "30", serverRSS(brief)},
		{"server RSS with the model", "MB", "", serverRSS(recallNew)},
		{"HTTP, 64 clients: RSS growth", "MB", "0", overHTTP(crowd)},
		{"sidecar RSS with the model", "MB", "", withSidecar(sidecarRSS)},
		{"sidecar CPU when idle", "%", "0", withSidecar(sidecarIdleCPU)},
		{"store per memory", "bytes", "1500", bytesPerMemory},
		{"tools/list", "bytes", "16000", toolListBytes},
	}, restRows(), pageRows())
}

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
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if s.mesh, err = cmd.Flags().GetString("mesh"); err != nil {
				return err
			}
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

func (s *speedRun) run(ctx context.Context, out, talk io.Writer) error {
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
	var root string
	if s.keep == "" {
		root, err = os.MkdirTemp("", "mesh-bench-")
		defer os.RemoveAll(root)
	} else if root, err = filepath.Abs(s.keep); err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return err
	}
	if s.project, err = openProject(ctx, root, s.mesh, s.want, talk); err != nil {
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

// percentile goes by nearest rank.
func percentile(samples []float64, share float64) float64 {
	slices.Sort(samples)
	return samples[int(math.Ceil(share*float64(len(samples))))-1]
}

// summarise gives no p95 for a single reading.
func summarise(samples []float64) (median, p95 string) {
	at := func(share float64) string { return fmt.Sprintf("%.1f", percentile(samples, share)) }
	if len(samples) == 1 {
		return at(0.5), ""
	}
	return at(0.5), at(0.95)
}

// sample takes a reading for each run, after one that warms caches and is thrown away.
func (b *bench) sample(read func() (float64, error)) ([]float64, error) {
	samples := make([]float64, 1+b.runs)
	for i := range samples {
		var err error
		if samples[i], err = read(); err != nil {
			return nil, err
		}
	}
	return samples[1:], nil
}

func milliseconds(work func() error) (float64, error) {
	start := time.Now()
	err := work()
	return time.Since(start).Seconds() * 1000, err
}

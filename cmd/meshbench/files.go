package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/scratch"
)

// filesOptions says which history to replay, and what to measure on it.
type filesOptions struct {
	mesh    string
	clone   string
	back    int
	tip     string
	only    string
	verbose bool
}

func filesCommand() *cobra.Command {
	var opts filesOptions
	cmd := &cobra.Command{
		Use:   "files CLONE",
		Short: "Count how often Mesh names the files that later commits changed",
		Long: `Set Mesh up at an old commit of a local clone, and ask it about the commits that came next.

"where" gives mesh_search a commit's subject and expects the source files that it changed,
beside BM25 over each file's path and text. "ripple" gives mesh_impact one of those files and
expects the commit's others, beside a count of past commits that changed both. CLONE is only read.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.mesh = meshBinary(cmd)
			opts.clone = args[0]
			return runFiles(cmd.Context(), opts, cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&opts.back, "back", 300, "start this many first-parent commits before the tip")
	flags.StringVar(&opts.tip, "tip", "HEAD", "the last commit to ask about")
	flags.StringVar(&opts.only, "only", "", "one measure: where or ripple")
	flags.BoolVarP(&opts.verbose, "verbose", "v", false, "list each question that Mesh did not answer in full")
	return cmd
}

// filesCounted is how many of an answer's files count.
const filesCounted = 5

// fileQuestion is a task or a path, and the files that a real commit changed for it.
type fileQuestion struct {
	about string
	want  []string
}

// recall is the share of the wanted files that are at the top of an answer.
func (q fileQuestion) recall(answer []string) float64 {
	top := answer[:min(len(answer), filesCounted)]
	found := 0
	for _, file := range q.want {
		found += oneIf(slices.Contains(top, file))
	}
	return ratio(found, len(q.want))
}

// fileFinder names files, best first.
type fileFinder func(about string) ([]string, error)

// fileMeasure puts the same questions to Mesh and to a baseline.
type fileMeasure struct {
	name, baselineName string
	questions          []fileQuestion
	mesh, baseline     fileFinder
}

func runFiles(ctx context.Context, opts filesOptions, out io.Writer) error {
	if !slices.Contains([]string{"", "where", "ripple"}, opts.only) {
		return fmt.Errorf("--only is %q: give where or ripple", opts.only)
	}
	root, err := os.MkdirTemp("", "mesh-files-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)

	repo, err := newReplay(root, opts.mesh, opts.clone)
	if err != nil {
		return err
	}
	span, err := readSpan(repo, opts.back, opts.tip)
	if err != nil {
		return err
	}
	if len(span.tasks()) == 0 {
		return errors.New("none of these commits can be asked about: go further back")
	}

	began := time.Now()
	if err := repo.start(span.base, span.tip); err != nil {
		return err
	}
	agent, err := repo.Connect(ctx, "meshbench")
	if err != nil {
		return fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	measures, err := firstAnswers(ctx, agent, span, opts.only)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "From %.10s to %.10s. Checkout, `mesh init` and the first answers took %.1f s.\n\n",
		span.base, span.tip, time.Since(began).Seconds())

	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "recall@5\tquestions\tMesh\tbaseline\tratio\tmedian ms\tp95 ms")
	mistakes := io.Discard
	if opts.verbose {
		mistakes = out
	}
	for _, m := range measures {
		if err := m.print(table, mistakes); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return table.Flush()
}

// firstAnswers returns the measures to take, once Mesh has answered one question of each.
func firstAnswers(ctx context.Context, agent *scratch.Agent, span *commitSpan, only string) ([]fileMeasure, error) {
	measures := []fileMeasure{
		{"where", "BM25", span.tasks(), searchFiles(ctx, agent, span), span.bm25()},
		{"ripple", "co-change", span.edits(), changedWith(ctx, agent), span.coChange},
	}
	measures = slices.DeleteFunc(measures, func(m fileMeasure) bool {
		return len(m.questions) == 0 || only != "" && only != m.name
	})
	for _, m := range measures {
		if _, err := m.mesh(m.questions[0].about); err != nil {
			return nil, fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return measures, nil
}

// print asks every question, and writes the measure's row of the table.
func (m fileMeasure) print(table, mistakes io.Writer) error {
	var mesh, baseline float64
	var times []float64
	for _, q := range m.questions {
		start := time.Now()
		answer, err := m.mesh(q.about)
		if err != nil {
			return err
		}
		times = append(times, millisecondsSince(start))
		mesh += q.recall(answer)
		if q.recall(answer) < 1 {
			fmt.Fprintf(mistakes, "%s: %s\n  want %v\n  got  %v\n", m.name, q.about, q.want, answer[:min(len(answer), filesCounted)])
		}

		answer, err = m.baseline(q.about)
		if err != nil {
			return err
		}
		baseline += q.recall(answer)
	}

	n := float64(len(m.questions))
	median, p95 := summarise(times)
	_, err := fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f (%s)\t%.2f\t%s\t%s\n",
		m.name, len(m.questions), mesh/n, baseline/n, m.baselineName, mesh/baseline, median, p95)
	return err
}

// namedFiles is a list of files in a reply.
type namedFiles []struct{ Path string }

func (files namedFiles) paths(keep func(string) bool) []string {
	var paths []string
	for _, f := range files {
		if keep(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// searchFiles leaves out tests and documents, which the baseline never sees.
func searchFiles(ctx context.Context, agent *scratch.Agent, span *commitSpan) fileFinder {
	return func(task string) ([]string, error) {
		request := struct {
			Query string `json:"query"`
			Scope string `json:"scope"`
			N     int    `json:"n"`
		}{task, "files", 20}
		var reply struct{ Files namedFiles }
		if err := agent.Call(ctx, "mesh_search", request, &reply); err != nil {
			return nil, err
		}
		return reply.Files.paths(span.isSource), nil
	}
}

func changedWith(ctx context.Context, agent *scratch.Agent) fileFinder {
	return func(file string) ([]string, error) {
		var reply struct {
			ChangedWith namedFiles `json:"changed_with"`
		}
		if err := agent.Call(ctx, "mesh_impact", map[string]string{"symbol": file}, &reply); err != nil {
			return nil, err
		}
		return reply.ChangedWith.paths(func(other string) bool { return other != file }), nil
	}
}

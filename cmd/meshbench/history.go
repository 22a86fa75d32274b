package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/scratch"
)

func historyCommand() *cobra.Command {
	var verbose bool
	cmd := &cobra.Command{
		Use:   "history CLONE [QUESTIONS...]",
		Short: "Time the history index, and count the questions that a repository answers",
		Long: `Set Mesh up at the HEAD of a local clone, and time it until the whole history is indexed.

Each QUESTIONS file has one question on a line. They are put to mesh_recall with no memory stored
and no vectors made, and those that get a passage from the repository are counted. CLONE is only read.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			bench := historyBench{out: cmd.OutOrStdout(), passages: io.Discard}
			if verbose {
				bench.passages = bench.out
			}
			return bench.run(cmd.Context(), meshBinary(cmd), args[0], args[1:])
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "list the passages")
	return cmd
}

type historyBench struct{ out, passages io.Writer }

func (b historyBench) run(ctx context.Context, mesh, clone string, questionFiles []string) error {
	root, err := os.MkdirTemp("", "mesh-history-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	repo, err := newReplay(root, mesh, clone)
	if err != nil {
		return err
	}

	began := time.Now()
	if err := repo.start("HEAD", "HEAD"); err != nil {
		return err
	}
	indexing := repo.Command("mesh", "code", "index")
	_, peak, err := timeWithPeak(indexing)
	if err != nil {
		return fmt.Errorf("indexing: %w", err)
	}
	fmt.Fprintf(b.out, "Checkout, `mesh init` and `mesh code index`: %.1f s\n", time.Since(began).Seconds())
	cpu := indexing.ProcessState.UserTime() + indexing.ProcessState.SystemTime()
	fmt.Fprintf(b.out, "`mesh code index`: %.1f s of CPU with git's, %.0f MB without\n", cpu.Seconds(), peak)

	agent, err := repo.Connect(ctx, "meshbench")
	if err != nil {
		return fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	for _, file := range questionFiles {
		if err := b.ask(ctx, agent, file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	size, err := megabytes(processOf(agent.Server))
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "The server: %.0f MB\n", size)
	return nil
}

// ask puts a file's questions to recall, and prints how many the repository answered.
func (b historyBench) ask(ctx context.Context, agent *scratch.Agent, file string) error {
	questions, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	answered := 0
	var times []float64
	for question := range strings.Lines(strings.TrimSpace(string(questions))) {
		question = strings.TrimSpace(question)
		if question == "" {
			continue
		}
		var reply struct {
			Passages []struct{ Source, Title, Text string } `json:"from_repository"`
		}
		start := time.Now()
		if err := agent.Call(ctx, "mesh_recall", map[string]string{"query": question}, &reply); err != nil {
			return err
		}
		times = append(times, millisecondsSince(start))
		answered += oneIf(len(reply.Passages) > 0)
		for _, p := range reply.Passages {
			fmt.Fprintf(b.passages, "%s\t%s\t%s\t%s\n", question, p.Source, p.Title, p.Text)
		}
	}
	if len(times) == 0 {
		return errors.New("it has no questions")
	}
	median, _ := summarise(times)
	fmt.Fprintf(b.out, "%s: %d of %d answered, median %s ms\n", file, answered, len(times), median)
	return nil
}

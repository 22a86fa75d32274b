package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/code/index"
	"mesh/watcher"
)

// indexReply is the reply of `mesh code index`.
type indexReply struct {
	index.Census
	Flawed []flawedFile `json:"flawed,omitempty"`
}

type flawedFile struct {
	Path  string      `json:"path"`
	State index.State `json:"state"`
}

func (a *app) codeIndexCommand() *cobra.Command {
	var waitForVectors, listFlawed bool
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Index the code now; every other command does so when it has to",
		Args:  noArgs,
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			place, graph, err := a.indexProject(ctx)
			if err != nil {
				return err
			}
			err = a.engine.Projects.Indexes.UpdateHistory(ctx, place, a.progressReporter("Reading", "commits"))
			if err != nil {
				return err
			}
			if err := a.printIndex(graph, listFlawed); err != nil {
				return err
			}
			if waitForVectors {
				return a.engine.Code.FillVectors(ctx, place, a.progressReporter("Embedding", "symbols"))
			}
			_ = watcher.AutoStart(a.engine, place) // it makes the vectors, and a search makes those that it needs
			return nil
		}),
	}
	cmd.Flags().BoolVar(&waitForVectors, "vectors", false, "wait for the vectors too, which make searches quicker and otherwise follow in the background")
	cmd.Flags().BoolVar(&listFlawed, "skipped", false, "list the source files that were skipped or only partly read")
	return cmd
}

func (a *app) printIndex(graph *index.Graph, listFlawed bool) error {
	out := indexReply{Census: graph.Census()}
	if listFlawed {
		for _, file := range graph.Flawed() {
			out.Flawed = append(out.Flawed, flawedFile{Path: file.Path, State: file.State})
		}
	}
	return a.print(out, func() {
		a.printf("%s\n", describeCensus(out.Census))
		rows := rowsOf(out.Flawed, func(f flawedFile) []string { return []string{string(f.State), f.Path} })
		a.table(a.stdout, rows, nil)
	})
}

func describeCensus(c index.Census) string {
	text := fmt.Sprintf("%s, %s, %s", words.Count(c.Files, "file"), words.Count(c.Lines, "line"), words.Count(c.Symbols, "symbol"))
	if c.Partial > 0 {
		text += fmt.Sprintf("; %d %s", c.Partial, index.Partial)
	}
	var skipped []string
	for _, state := range slices.Sorted(maps.Keys(c.Skipped)) {
		skipped = append(skipped, fmt.Sprintf("%d %s", c.Skipped[state], state))
	}
	if len(skipped) > 0 {
		text += "; skipped " + strings.Join(skipped, ", ")
	}
	return text
}

package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/code/index"
	"mesh/engine/project"
	"mesh/watcher"
)

func (a *app) codeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "code", Short: "Look up, search and map the code, and see what a change may break",
		Example: `  mesh code search "where are logins checked?"
  mesh code lookup Server.Close
  mesh code impact
  mesh code map
  mesh code index --skipped`}
	cmd.AddCommand(a.codeLookupCommand(), a.codeSearchCommand(), a.codeImpactCommand(), a.codeMapCommand(), a.codePRCommand(), a.codeCommitMsgCommand(), a.codeIndexCommand(), a.codeSymbolsCommand())
	return cmd
}

// codeAction is action for work that may have to index first.
func (a *app) codeAction(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return a.action(func(ctx context.Context, args []string) error {
		a.engine.Projects.Indexes.Progress = a.progressOf("Indexing", "files")
		return work(ctx, args)
	})
}

// progressOf draws a bar for work that turns out to take a while. A pipe gets none, so what it holds does not depend on speed.
func (a *app) progressOf(label, noun string) func(done, total int) {
	if !isTerminal(a.stderr) {
		return func(int, int) {}
	}
	due, shown := time.Now().Add(300*time.Millisecond), false
	return func(done, total int) {
		if time.Now().After(due) || shown && done == total {
			due, shown = time.Now().Add(100*time.Millisecond), true
			a.progressBar(label, int64(done), int64(total), fmt.Sprintf("%d of %d %s", done, total, noun))
		}
	}
}

func (a *app) indexHere(ctx context.Context) (project.Place, *index.Graph, error) {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return place, nil, err
	}
	g, err := a.engine.Code.Index(ctx, place)
	return place, g, err
}

// indexed is the reply of `mesh code index`.
type indexed struct {
	index.Census
	Flawed []flawedFile `json:"flawed,omitempty"`
}

type flawedFile struct {
	Path  string      `json:"path"`
	State index.State `json:"state"`
}

func (a *app) codeIndexCommand() *cobra.Command {
	var vectors, flawed bool
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Index the code now; every other command does so when it has to",
		Args:  takes(0, 0),
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			place, g, err := a.indexHere(ctx)
			if err != nil {
				return err
			}
			out := indexed{Census: g.Census()}
			for _, f := range g.Flawed() {
				if flawed {
					out.Flawed = append(out.Flawed, flawedFile{f.Path, f.State})
				}
			}
			err = a.print(out, func() {
				a.printf("%s\n", describeCensus(out.Census))
				a.table(a.stdout, rowsOf(out.Flawed, func(f flawedFile) []string { return []string{string(f.State), f.Path} }), nil)
			})
			if err != nil || !vectors {
				_ = watcher.AutoStart(a.engine, place) // to make the vectors, which a search does not depend on
				return err
			}
			return a.engine.Code.FillVectors(ctx, place, a.progressOf("Embedding", "symbols"))
		}),
	}
	cmd.Flags().BoolVar(&vectors, "vectors", false, "wait for the vectors too, which otherwise follow in the background")
	cmd.Flags().BoolVar(&flawed, "skipped", false, "list the source files that were skipped or only partly read")
	return cmd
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

type listedSymbol struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Language string `json:"language"`
	File     string `json:"file"`
	Line     int32  `json:"line"`
	EndLine  int32  `json:"end_line"`
}

func (a *app) codeSymbolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "symbols",
		Short: "List every definition, for scripts",
		Args:  takes(0, 0),
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			_, g, err := a.indexHere(ctx)
			if err != nil {
				return err
			}
			out := struct {
				Symbols []listedSymbol `json:"symbols"`
			}{[]listedSymbol{}}
			for _, f := range g.Files {
				for _, def := range f.Outline().Defs[1:] {
					out.Symbols = append(out.Symbols, listedSymbol{def.Name, string(def.Kind), f.Language, f.Path, def.Line, def.EndLine})
				}
			}
			return a.print(out, func() {
				a.table(a.stdout, rowsOf(out.Symbols, func(s listedSymbol) []string {
					return []string{s.Kind, fmt.Sprintf("%s:%d %s", s.File, s.Line, s.Name)}
				}), nil)
			})
		}),
	}
}

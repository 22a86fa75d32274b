package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mesh/engine/code/index"
)

// symbolsReply is the reply of `mesh code symbols`.
type symbolsReply struct {
	Symbols []listedSymbol `json:"symbols"`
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
		Args:  noArgs,
		RunE: a.codeAction(func(ctx context.Context, _ []string) error {
			_, graph, err := a.indexProject(ctx)
			if err != nil {
				return err
			}
			out := symbolsReply{Symbols: listSymbols(graph)}
			return a.print(out, func() { a.table(a.stdout, rowsOf(out.Symbols, symbolRow), nil) })
		}),
	}
}

func listSymbols(graph *index.Graph) []listedSymbol {
	symbols := []listedSymbol{}
	for _, file := range graph.Files {
		for _, def := range file.Outline().Defs[1:] { // the first stands for the file itself
			symbols = append(symbols, listedSymbol{
				Name:     def.Name,
				Kind:     string(def.Kind),
				Language: file.Language,
				File:     file.Path,
				Line:     def.Line,
				EndLine:  def.EndLine,
			})
		}
	}
	return symbols
}

func symbolRow(s listedSymbol) []string {
	return []string{s.Kind, fmt.Sprintf("%s:%d %s", s.File, s.Line, s.Name)}
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/scratch"
)

// evaluation is one run over a folder of labelled sets.
type evaluation struct {
	locations
	subject peer
	split   string
	kinds   bool
	misses  bool
	out     io.Writer
}

func evalCommand() *cobra.Command {
	e := evaluation{subject: meshItself()}
	cmd := &cobra.Command{
		Use:   "eval DIR [SET...]",
		Short: "Measure recall and conflict detection on labelled sets, over MCP",
		Long: `A retrieval set is DIR/SET/SPLIT/corpus.jsonl, with {"id","group","text"} rows, and queries.jsonl,
with {"group","query","relevant":[ids],"kind"} rows. Each group is a project of its own.
A pair set is DIR/SET/SPLIT.jsonl, with {"a","b","label","kind"} rows: b is stored after a,
and the label is duplicate, conflict or distinct. A row labelled unrelated has only b. If there are such
rows, the facts of all splits are also stored in one project, to see which of them a writer is shown.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			e.mesh = meshBinary(cmd)
			e.out = cmd.OutOrStdout()
			return e.run(cmd.Context(), args[0], args[1:])
		},
	}
	cmd.Flags().StringVar(&e.split, "split", "dev", "which part of each set")
	cmd.Flags().BoolVar(&e.kinds, "kinds", false, "add a row for each kind of query")
	cmd.Flags().BoolVar(&e.misses, "misses", false, "print what went wrong")
	return cmd
}

func (e evaluation) run(ctx context.Context, dir string, only []string) error {
	sets, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	measured := 0
	for _, set := range sets {
		isChosen := len(only) == 0 || slices.Contains(only, set.Name())
		if !set.IsDir() || !isChosen {
			continue
		}
		path := filepath.Join(dir, set.Name(), e.split)
		switch {
		case exists(filepath.Join(path, "corpus.jsonl")):
			err = e.retrieval(ctx, set.Name(), path)
		case exists(path+".jsonl") && e.subject.isMesh():
			err = e.pairs(ctx, set.Name(), path+".jsonl")
			if err == nil {
				err = e.corrections(ctx, set.Name(), path+".jsonl")
			}
		default:
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", set.Name(), err)
		}
		measured++
	}
	if measured == 0 {
		return fmt.Errorf("%s has no such set with a %s split", dir, e.split)
	}
	return nil
}

// withAgent runs work against a server outside any project, where each call may name its own namespace.
func (e evaluation) withAgent(ctx context.Context, work func(*scratch.Agent) error) error {
	root, err := os.MkdirTemp("", "mesh-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	w, err := scratch.New(root, e.mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return err
	}
	w.Repo = w.Home
	agent, err := w.Connect(ctx, "meshbench")
	if err != nil {
		return err
	}
	return errors.Join(work(agent), agent.Close())
}

func readRows[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var rows []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var row T
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s: row %d: %w", path, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

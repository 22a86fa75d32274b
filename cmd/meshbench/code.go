package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/scratch"
)

// codeBench times the code map on a clone of a real repository.
type codeBench struct {
	bench
	world     scratch.World
	agent     *scratch.Agent
	functions []definition // in a seeded order; none is asked about twice
}

func codeCommand() *cobra.Command {
	var c codeBench
	var vectors bool
	cmd := &cobra.Command{
		Use:   "code DIR",
		Short: "Time the code map on a clone of a git repository",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			mesh, err := cmd.Flags().GetString("mesh")
			if err != nil {
				return err
			}
			root, err := os.MkdirTemp("", "mesh-code-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(root)
			if err := c.clone(root, mesh, args[0]); err != nil {
				return err
			}
			return c.run(cmd.Context(), cmd.OutOrStdout(), vectors)
		},
	}
	cmd.Flags().IntVar(&c.runs, "runs", 50, "how many times each thing is timed")
	cmd.Flags().BoolVar(&vectors, "vectors", false, "make the vectors and time search too, which takes minutes")
	return cmd
}

func (c *codeBench) clone(root, mesh, from string) (err error) {
	if from, err = filepath.Abs(from); err != nil {
		return err
	}
	if c.world, err = scratch.New(root, mesh, os.Getenv("MESH_MODELS")); err != nil {
		return err
	}
	clone := filepath.Join(root, "clone")
	_, err = c.world.Run("git", "clone", "--quiet", from, clone)
	c.world.Repo = clone
	return err
}

func (c *codeBench) run(ctx context.Context, out io.Writer, vectors bool) error {
	const line = "%-38s %9s %9s  %s\n"
	took, peak, err := timeWithPeak(c.world.Command("mesh", "code", "index"))
	census, censusErr := c.world.Run("mesh", "code", "index")
	if err := cmp.Or(err, censusErr, c.listFunctions()); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s\n"+line, strings.TrimSpace(census), "", "median", "p95", "")
	fmt.Fprintf(out, line, "first index", fmt.Sprintf("%.0f", took), "", fmt.Sprintf("ms, %.0f MB", peak))
	if c.agent, err = c.world.Connect(ctx, "meshbench"); err != nil {
		return err
	}
	defer c.agent.Close()
	type row struct {
		name string
		time func() (float64, error)
	}
	rows := []row{
		{"MCP lookup", c.overMCP(ctx, "mesh_lookup", nil)},
		{"MCP impact", c.overMCP(ctx, "mesh_impact", nil)},
		{"MCP lookup after an edit", c.overMCP(ctx, "mesh_lookup", c.edit)},
		{"CLI lookup", c.overCLI("lookup", nil)},
		{"CLI impact", c.overCLI("impact", nil)},
		{"CLI lookup after an edit", c.overCLI("lookup", c.edit)},
	}
	if vectors {
		if took, peak, err = timeWithPeak(c.world.Command("mesh", "code", "index", "--vectors")); err != nil {
			return err
		}
		fmt.Fprintf(out, line, "all vectors", fmt.Sprintf("%.0f", took), "", fmt.Sprintf("ms, %.0f MB", peak))
		rows = slices.Insert(rows, 0, row{"MCP search", c.overMCP(ctx, "mesh_search", nil)}, row{"CLI search", c.overCLI("search", nil)})
	}
	for _, r := range rows {
		samples, err := c.sample(r.time)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		median, p95 := summarise(samples)
		fmt.Fprintf(out, line, r.name, median, p95, "ms")
	}
	return nil
}

func (c *codeBench) listFunctions() error {
	out, err := c.world.Run("mesh", "code", "symbols", "--json")
	var reply struct{ Symbols []definition }
	if err := cmp.Or(err, json.Unmarshal([]byte(out), &reply)); err != nil {
		return err
	}
	c.functions = slices.DeleteFunc(reply.Symbols, func(d definition) bool { return d.Kind != "function" && d.Kind != "method" })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(c.functions), func(i, j int) { c.functions[i], c.functions[j] = c.functions[j], c.functions[i] })
	return expect(len(c.functions) >= 8*(c.runs+1), "more functions, or fewer --runs", len(c.functions))
}

// next takes a function, and lets prepare work on its file.
func (c *codeBench) next(prepare func(definition) error) (d definition, err error) {
	if d, c.functions = c.functions[0], c.functions[1:]; prepare != nil {
		err = prepare(d)
	}
	return d, err
}

// edit renames a function, so that other files have to be linked anew, and saves by renaming, as editors do.
func (c *codeBench) edit(d definition) error {
	path := filepath.Join(c.world.Repo, d.File)
	content, err := os.ReadFile(path)
	lines := strings.SplitAfter(string(content), "\n")
	if err != nil || d.Line > len(lines) {
		return cmp.Or(err, fmt.Errorf("%s has no line %d", d.File, d.Line))
	}
	lines[d.Line-1] = strings.Replace(lines[d.Line-1], d.Name, d.Name+"Anew", 1)
	return cmp.Or(os.WriteFile(path+".tmp", []byte(strings.Join(lines, "")), 0o644), os.Rename(path+".tmp", path))
}

func (d definition) place() string { return fmt.Sprintf("%s:%d", d.File, d.Line) }

func (d definition) question() string { return "where do we " + strings.ReplaceAll(d.Name, "_", " ") }

func (c *codeBench) overMCP(ctx context.Context, tool string, prepare func(definition) error) func() (float64, error) {
	return func() (float64, error) {
		d, err := c.next(prepare)
		if err != nil {
			return 0, err
		}
		return milliseconds(func() error {
			return c.agent.Call(ctx, tool, map[string]string{"symbol": d.place(), "query": d.question()}, nil)
		})
	}
}

func (c *codeBench) overCLI(command string, prepare func(definition) error) func() (float64, error) {
	return func() (float64, error) {
		d, err := c.next(prepare)
		if err != nil {
			return 0, err
		}
		argument := d.place()
		if command == "search" {
			argument = d.question()
		}
		return milliseconds(func() error {
			_, err := c.world.Run("mesh", "code", command, argument)
			return err
		})
	}
}

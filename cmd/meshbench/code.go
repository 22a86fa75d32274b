package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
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
			mesh := meshBinary(cmd)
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
	cmd.Flags().BoolVar(&vectors, "vectors", false, "time search too, and the making of all vectors, which may take minutes")
	return cmd
}

func (c *codeBench) clone(root, mesh, from string) error {
	from, err := filepath.Abs(from)
	if err != nil {
		return err
	}
	c.world, err = scratch.New(root, mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return err
	}
	clone := filepath.Join(root, "clone")
	if _, err := c.world.Run("git", "clone", "--quiet", from, clone); err != nil {
		return err
	}
	c.world.Repo = clone
	return nil
}

const codeLine = "%-38s %9s %9s  %s\n"

// codeRow is a line of the table, with the function that takes one reading for it.
type codeRow struct {
	name string
	time func() (float64, error)
}

func (c *codeBench) run(ctx context.Context, out io.Writer, vectors bool) error {
	if err := c.timeFirstIndex(out, vectors); err != nil {
		return fmt.Errorf("indexing: %w", err)
	}
	if err := c.listFunctions(); err != nil {
		return fmt.Errorf("listing functions: %w", err)
	}
	agent, err := c.world.Connect(ctx, "meshbench")
	if err != nil {
		return fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	c.agent = agent

	var rows []codeRow
	if vectors {
		if err := c.timeOnce(out, "all vectors", "code", "index", "--vectors"); err != nil {
			return fmt.Errorf("making vectors: %w", err)
		}
		rows = []codeRow{
			{"MCP search", c.overMCP(ctx, "mesh_search", nil)},
			{"CLI search", c.overCLI("search", nil)},
		}
	}
	rows = append(rows, []codeRow{
		{"MCP lookup", c.overMCP(ctx, "mesh_lookup", nil)},
		{"MCP impact", c.overMCP(ctx, "mesh_impact", nil)},
		{"MCP lookup after an edit", c.overMCP(ctx, "mesh_lookup", c.edit)},
		{"CLI lookup", c.overCLI("lookup", nil)},
		{"CLI impact", c.overCLI("impact", nil)},
		{"CLI lookup after an edit", c.overCLI("lookup", c.edit)},
	}...)
	for _, r := range rows {
		samples, err := c.sample(r.time)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		median, p95 := summarise(samples)
		fmt.Fprintf(out, codeLine, r.name, median, p95, "ms")
	}
	return nil
}

// timeFirstIndex also starts the table, under the repository's size. The first search is timed before it, and its index then deleted.
func (c *codeBench) timeFirstIndex(out io.Writer, withSearch bool) error {
	var rows strings.Builder
	if withSearch {
		if err := c.timeFirstSearch(&rows); err != nil {
			return err
		}
	}
	if err := c.timeOnce(&rows, "first index", "code", "index"); err != nil {
		return err
	}
	census, err := c.world.Run("mesh", "code", "index")
	if err != nil {
		return err
	}
	fmt.Fprintln(out, strings.TrimSpace(census))
	fmt.Fprintf(out, codeLine, "", "median", "p95", "")
	fmt.Fprint(out, rows.String())
	return nil
}

// timeFirstSearch times a fresh clone's first search by meaning that covers every file.
// A binary that says that some files have no vectors yet has to make them and search again, and that is timed too.
func (c *codeBench) timeFirstSearch(out io.Writer) error {
	search := []string{"code", "search", "--json", "wait and try again after a request has failed"}
	var total usage
	reply, err := total.add(c.world.Command("mesh", search...))
	if err != nil {
		return err
	}
	if strings.Contains(reply, "have no vectors yet") {
		if _, err := total.add(c.world.Command("mesh", "code", "index", "--vectors")); err != nil {
			return err
		}
		if reply, err = total.add(c.world.Command("mesh", search...)); err != nil {
			return err
		}
	}
	if err := expect(!strings.Contains(reply, "keyword only"), "a search by meaning", reply); err != nil {
		return err
	}
	total.print(out, "from a fresh clone to a full search")
	return os.RemoveAll(filepath.Join(c.world.Home, ".mesh", "projects"))
}

func (c *codeBench) timeOnce(out io.Writer, name string, args ...string) error {
	var used usage
	if _, err := used.add(c.world.Command("mesh", args...)); err != nil {
		return err
	}
	used.print(out, name)
	return nil
}

// usage is what some commands took, in milliseconds and megabytes.
type usage struct{ elapsed, processor, peak float64 }

// add runs a command, and gives its output.
func (u *usage) add(cmd *exec.Cmd) (string, error) {
	var output strings.Builder
	cmd.Stdout = &output
	took, peak, err := timeWithPeak(cmd)
	if err != nil {
		return "", err
	}
	u.elapsed += took
	u.processor += float64((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Milliseconds())
	u.peak = max(u.peak, peak)
	return output.String(), nil
}

func (u *usage) print(out io.Writer, name string) {
	fmt.Fprintf(out, codeLine, name, fmt.Sprintf("%.0f", u.elapsed), "", fmt.Sprintf("ms, %.0f of processor time, %.0f MB", u.processor, u.peak))
}

func (c *codeBench) listFunctions() error {
	symbols, err := meshSymbols(c.world)
	if err != nil {
		return err
	}
	c.functions = slices.DeleteFunc(symbols, func(d definition) bool {
		return d.Kind != "function" && d.Kind != "method"
	})
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(c.functions), func(i, j int) { c.functions[i], c.functions[j] = c.functions[j], c.functions[i] })

	const maxRows = 8
	return expect(len(c.functions) >= maxRows*(c.runs+1), "more functions, or fewer --runs", len(c.functions))
}

// next takes an unused function. If prepare is not nil, it works on the function's file first.
func (c *codeBench) next(prepare func(definition) error) (definition, error) {
	d := c.functions[0]
	c.functions = c.functions[1:]
	if prepare == nil {
		return d, nil
	}
	return d, prepare(d)
}

// edit renames a function, so that other files have to be linked anew. It saves through a temporary file, as editors do.
func (c *codeBench) edit(d definition) error {
	path := filepath.Join(c.world.Repo, d.File)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := strings.SplitAfter(string(content), "\n")
	if d.Line > len(lines) {
		return fmt.Errorf("%s has no line %d", d.File, d.Line)
	}
	lines[d.Line-1] = strings.Replace(lines[d.Line-1], d.Name, d.Name+"Anew", 1)
	if err := os.WriteFile(path+".tmp", []byte(strings.Join(lines, "")), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".tmp", path)
}

func (d definition) place() string { return fmt.Sprintf("%s:%d", d.File, d.Line) }

func (d definition) question() string {
	return "where do we " + strings.ReplaceAll(d.Name, "_", " ")
}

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

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/scratch"
)

// lineSlack allows for one side giving the line of a name, and the other that of its annotations.
const lineSlack = 3

type comparison struct {
	mesh, ctags string
	misses      bool
}

func ctagsCommand() *cobra.Command {
	var c comparison
	cmd := &cobra.Command{
		Use:   "ctags DIR...",
		Short: "Measure how many of Universal Ctags' functions, methods and types the code map finds",
		Long: `Each DIR is a git work tree. A definition is found when Mesh has a symbol of its own for it,
in the same file, with the same name and at most three lines away. A name tagged twice on a line counts once.

Left out are ctags' other kinds (variables, fields, macros, namespaces, prototypes and imports), the
names that it makes up for anonymous things, Kotlin's lambdas, and TypeScript "aliases" on a line that
declares no such type, as in an import. Its other mistakes count as misses. So does all in a file
where Mesh has no symbol, such as a generated one: the last column counts those.
ctags reads TSX as TypeScript. It has no parser for Scala, and is given patterns for that.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			c.mesh = meshBinary(cmd)
			return c.run(cmd.OutOrStdout(), dirs)
		},
	}
	cmd.Flags().StringVar(&c.ctags, "ctags", "ctags", "the Universal Ctags to compare with")
	cmd.Flags().BoolVar(&c.misses, "misses", false, "print what was not found")
	return cmd
}

func (c comparison) run(out io.Writer, dirs []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "language\trepository\tctags\tfound\tmissed\tin files without symbols")
	for _, dir := range dirs {
		name, covered, err := c.measure(dir)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		for _, language := range slices.Sorted(maps.Keys(covered)) {
			t := covered[language]
			share := 100 * float64(t.total-len(t.missed)) / float64(t.total)
			fmt.Fprintf(table, "%s\t%s\t%d\t%.2f%%\t%d\t%d\n", language, name, t.total, share, len(t.missed), t.unseen)
			if c.misses {
				for _, d := range t.missed {
					fmt.Fprintf(out, "%s:%d: %s %s\n", filepath.Join(dir, d.File), d.Line, d.Kind, d.Name)
				}
			}
		}
	}
	return table.Flush()
}

// measure returns a repository's name with its commit, and the coverage of each language.
func (c comparison) measure(dir string) (string, map[string]coverage, error) {
	root, err := os.MkdirTemp("", "mesh-ctags-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(root)
	w, err := scratch.New(root, c.mesh, "")
	if err != nil {
		return "", nil, err
	}
	w.Repo, err = filepath.Abs(dir)
	if err != nil {
		return "", nil, err
	}
	commit, err := w.Run("git", "rev-parse", "--short", "HEAD")
	if err != nil {
		return "", nil, err
	}
	wanted, err := ctagsDefinitions(w, c.ctags)
	if err != nil {
		return "", nil, err
	}
	if len(wanted) == 0 {
		return "", nil, errors.New("ctags finds no definition in the tracked files")
	}
	symbols, err := meshSymbols(w)
	if err != nil {
		return "", nil, err
	}
	name := filepath.Base(w.Repo) + "@" + strings.TrimSpace(commit)
	return name, compare(wanted, symbols), nil
}

// meshSymbols lists the definitions that Mesh finds in a repository.
func meshSymbols(w scratch.World) ([]definition, error) {
	out, err := w.Run("mesh", "code", "symbols", "--json")
	if err != nil {
		return nil, err
	}
	var reply struct{ Symbols []definition }
	if err := json.Unmarshal([]byte(out), &reply); err != nil {
		return nil, fmt.Errorf("reading the symbols: %w", err)
	}
	return reply.Symbols, nil
}

type coverage struct {
	total  int
	missed []definition
	unseen int // how many of the missed are in files where Mesh has no symbol
}

// compare lets each symbol answer for one definition, so that an overload does not hide a missing neighbour.
// A file is counted under Mesh's name for its language, as ctags takes every header for C++.
func compare(wanted, symbols []definition) map[string]coverage {
	unmatched := map[symbolKey][]int{} // the lines of Mesh's symbols, in order
	languages := map[string]string{}
	for _, s := range sortedByLine(symbols) {
		unmatched[s.key()] = append(unmatched[s.key()], s.Line)
		languages[s.File] = s.Language
	}

	byLanguage := map[string]coverage{}
	seen := map[definition]bool{}
	for _, d := range sortedByLine(wanted) {
		place := definition{Name: d.Name, File: d.File, Line: d.Line}
		if seen[place] { // ctags tags a.f = function f() {} twice
			continue
		}
		seen[place] = true

		language := cmp.Or(languages[d.File], d.Language)
		if strings.HasSuffix(d.File, ".tsx") {
			language = "TSX"
		}
		covered := byLanguage[language]
		covered.total++
		lines := unmatched[d.key()]
		match := slices.IndexFunc(lines, func(line int) bool { return max(line-d.Line, d.Line-line) <= lineSlack })
		if match >= 0 {
			unmatched[d.key()] = lines[match+1:]
		} else {
			covered.missed = append(covered.missed, d)
			covered.unseen += oneIf(languages[d.File] == "")
		}
		byLanguage[language] = covered
	}
	return byLanguage
}

func sortedByLine(definitions []definition) []definition {
	return slices.SortedFunc(slices.Values(definitions), func(a, b definition) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

type symbolKey struct{ file, name string }

// key ignores spaces, as in "operator ==", and the quotes around an unusual name.
func (d definition) key() symbolKey {
	name := strings.ReplaceAll(d.Name, " ", "")
	return symbolKey{file: d.File, name: strings.Trim(name, "`")}
}

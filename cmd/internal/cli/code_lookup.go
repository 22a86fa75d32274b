package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/caller"
	"mesh/engine/code"
	"mesh/engine/guard"
	"mesh/engine/ops/codemap"
	"mesh/engine/task"
)

func (a *app) codeLookupCommand() *cobra.Command {
	var ref codemap.LookupRequest
	cmd := &cobra.Command{
		Use:     "lookup SYMBOL",
		Short:   "Show a symbol with its callers, callees, memories and tasks, or outline a file or folder",
		Example: "  mesh code lookup Server.Close\n  mesh code lookup open --file internal/store\n  mesh code lookup src/auth/token.py:42\n  mesh code lookup services/billing",
		Args:    atLeastOneArg,
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			ref.Symbol = strings.Join(args, " ")
			out, err := askWithinBudget(ctx, a, a.engine.Code.Lookup, ref)
			if err != nil {
				return err
			}
			return a.print(out, func() {
				switch {
				case out.Ambiguous:
					a.printAmbiguity(out.Ambiguity)
				case out.Folder != nil:
					a.printFolder(out.Folder)
				default:
					a.printSymbol(out.Symbol)
				}
				a.printMemories("Memories", out.Memories)
				a.printSection("Tasks", rowsOf(out.Tasks, func(h task.Headline) []string {
					return []string{h.ShortID, words.Of(h.Status), caller.Signed(h.Title, h.Byline), h.Summary}
				}))
				a.printCommits("History", out.History)
				a.printCut(out.Notice)
				a.warn(out.Warnings)
			})
		}),
	}
	cmd.Flags().StringVar(&ref.File, "file", "", "only in this file or folder")
	addBudgetFlag(cmd, &ref.MaxTokens)
	return cmd
}

func (a *app) printAmbiguity(ambiguity code.Ambiguity) {
	a.printf("That name is ambiguous. Qualify it, or give --file.\n")
	a.printMentions("It may mean", ambiguity.Candidates)
}

func (a *app) printSymbol(d *code.Detail) {
	place := d.At
	if d.EndLine > 0 {
		place = fmt.Sprintf("%s-%d", d.At, d.EndLine)
	}
	a.table(a.stdout, [][]string{{fmt.Sprintf("%s %s", d.Kind, d.Name), place}}, withHeader(nil))
	for _, signature := range append([]string{d.Signature}, d.Overloads...) {
		if signature != "" {
			a.printf("  %s\n", guard.OneLine(signature))
		}
	}
	if d.Doc != "" {
		a.printf("\n  %s\n", strings.ReplaceAll(d.Doc, "\n", "\n  "))
	}
	a.printMentions("Extends", d.Extends)
	a.printMentions("Members", d.Members)
	a.printMentions("Extended by", d.ExtendedBy)
	a.printMentions("Callers", d.Callers)
	a.printMentions("Used by", d.UsedBy)
	a.printMentions("May use it, the likeliest first", d.Unresolved)
	a.printMentions("Calls", d.Callees)
	a.printSection("Calls, of many with the name", rowsOf(d.AmbiguousCall, oneCell))
	a.printMentions("Imports", d.Imports)
	a.printMentions("Also named so", d.AlsoNamed)
}

func (a *app) printMentions(heading string, list code.Some) {
	a.printSection(countedHeading(heading, len(list.First), list.Total), rowsOf(list.First, mentionRow))
}

// mentionRow ends with how the symbol was reached and how sure that is, or else with its signature.
func mentionRow(m code.Mention) []string {
	var remarks []string
	if m.Via != "" {
		remarks = append(remarks, "via "+m.Via)
	}
	if doubt := words.Doubt(m); doubt != "" {
		remarks = append(remarks, doubt)
	}
	detail := cmp.Or(strings.Join(remarks, ", "), m.Signature)

	var row []string
	if m.Depth > 0 {
		row = append(row, fmt.Sprint(m.Depth))
	}
	return append(row, m.Name, locationOf(m), fmt.Sprintf("%.100s", detail))
}

func locationOf(m code.Mention) string {
	place := words.Place(m.At, m.Lines)
	if m.Repo != "" {
		return m.Repo + ":" + place
	}
	return place
}

func (a *app) printFolder(f *code.Folder) {
	size := words.Count(f.Files, "file") + ", " + words.Count(f.Lines, "line")
	a.table(a.stdout, [][]string{{f.Path + "/", size, f.Service}}, withHeader(nil))
	if f.Doc != "" {
		a.printf("\n  %s\n", strings.ReplaceAll(f.Doc, "\n", "\n  "))
	}
	heading := countedHeading("Contents", len(f.Entries), len(f.Entries)+f.Unlisted)
	a.printSection(heading, rowsOf(f.Entries, folderEntryRow))
	a.printMentions("Routes", f.Routes)
}

func folderEntryRow(e code.Entry) []string {
	contents := strings.Join(e.Symbols, ", ")
	if e.Files > 0 {
		contents = words.Count(e.Files, "file")
	}
	return []string{e.Name, words.Count(e.Lines, "line"), contents}
}

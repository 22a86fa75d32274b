package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/code/fit"
	"mesh/engine/code/survey"
	"mesh/engine/guard"
)

func (a *app) codeMapCommand() *cobra.Command {
	var request survey.Request
	var diff bool
	cmd := &cobra.Command{
		Use:   "map [PATH]",
		Short: "Give an overview of the code, or a report such as dead code, hotspots, risks or health",
		Example: "  mesh code map\n  mesh code map services/billing --report dead-code\n  mesh code map --report owners --max-tokens 500\n" +
			"  mesh code map --report risks --diff",
		Args: atMostOneArg,
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			request.Path = optionalArg(args)
			if diff {
				request.Base = cmp.Or(request.Base, "HEAD")
			}
			out, err := a.engine.Code.Map(ctx, a.caller, request)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printMap(out.Map) })
		}),
	}
	cmd.Flags().StringVar((*string)(&request.Report), "report", "", "one of "+choice.Join[survey.Report]())
	cmd.Flags().BoolVar(&diff, "diff", false, "report only on the uncommitted changes")
	cmd.Flags().StringVar(&request.Base, "base", "", "report only on the changes since this branch, tag or commit")
	cmd.Flags().IntVar(&request.MaxTokens, "max-tokens", fit.DefaultTokens, "the budget, at 4 characters a token")
	return cmd
}

// printMap pads no columns and says no more than the JSON does, so that it keeps to the same token budget.
func (a *app) printMap(m survey.Map) {
	for _, line := range m.Summary {
		a.printf("%s\n", guard.OneLine(line))
	}
	printBullets(a, "How to work here", m.Primer, func(line string) string { return line })
	printBullets(a, "Languages", m.Languages, languageLine)
	printBullets(a, "Services", m.Services, serviceLine)
	printBullets(a, "Entry points", m.EntryPoints, func(path string) string { return path })
	printBullets(a, "Folders", m.Folders, folderLine)
	printBullets(a, "Central symbols", m.Central, centralSymbolLine)
	printBullets(a, "Communities", m.Communities, func(c survey.Community) string { return communityLine(m, c) })
	for _, group := range m.Unused {
		printBullets(a, "Confidence "+group.Sure+": "+group.Why, group.Definitions, definitionLine)
	}
	printBullets(a, "Hotspots", m.Hotspots, hotspotLine)
	printBullets(a, "Owners", m.Owners, ownerLine)
	printBullets(a, "By folder", m.Areas, areaLine)
	printBullets(a, "Figures", m.Figures, figureLine)
	for _, group := range m.Findings {
		heading := fmt.Sprintf("%s: %d", guard.OneLine(group.About), group.Total)
		printBullets(a, heading, group.Places, func(f survey.Finding) string { return f.At + prefixedList(", ", f.Note) })
	}
	if len(m.LeftOut) > 0 {
		a.printf("\nLeft out: %s. Raise --max-tokens, or give a path.\n", strings.Join(m.LeftOut, ", "))
	}
}

func languageLine(l survey.Language) string {
	return fmt.Sprintf("%s: %s, %s", l.Name, words.Count(l.Files, "file"), words.Count(l.Lines, "line"))
}

func serviceLine(s survey.Service) string {
	details := prefixedList(" in ", s.Path) + prefixedList("; needs ", s.Needs...)
	return fmt.Sprintf("%s (%s%s)%s", s.Name, s.Kind, details, prefixedList(": ", s.About))
}

func folderLine(f survey.Folder) string {
	return fmt.Sprintf("%s (%s)%s", f.Path, words.Count(f.Lines, "line"), prefixedList(": ", f.Key...))
}

func centralSymbolLine(s survey.Central) string {
	return fmt.Sprintf("%s %s, %s, used by %s", s.Kind, s.Name, s.At, words.Count(s.UsedBy, "file"))
}

func communityLine(m survey.Map, c survey.Community) string {
	var used []string
	for _, link := range m.Links {
		if link.From == c.ID {
			used = append(used, fmt.Sprint(link.To))
		}
	}
	line := fmt.Sprintf("%d. %s (%s, %s)", c.ID, c.Label, words.Count(c.Files, "file"), words.Count(c.Lines, "line"))
	return line + prefixedList(": ", c.Key...) + prefixedList("; uses ", used...)
}

func definitionLine(d survey.Definition) string {
	return fmt.Sprintf("%s, %s, %s", d.Name, d.At, words.Count(d.Lines, "line"))
}

func hotspotLine(h survey.Hotspot) string {
	history := fmt.Sprintf("%s by %s, last %s", words.Count(h.Commits, "commit"), words.Count(h.Authors, "author"), h.Last)
	return fmt.Sprintf("%s: %s; %s, used by %s", h.Path, history, words.Count(h.Lines, "line"), words.Count(h.UsedBy, "file"))
}

func figureLine(f survey.Figure) string {
	return fmt.Sprintf("%s: %d of %d, weight %d", f.Name, f.Count, f.Of, f.Weight)
}

func ownerLine(o survey.Owner) string {
	return fmt.Sprintf("%s %d%%, last %s", o.Name, o.Percent, o.Last)
}

func areaLine(area survey.Area) string {
	var shares []string
	for _, o := range area.Owners {
		shares = append(shares, fmt.Sprintf("%s %d%%", o.Name, o.Percent))
	}
	return area.Path + prefixedList(": ", shares...)
}

func printBullets[T any](a *app, heading string, items []T, line func(T) string) {
	a.printSection(heading, rowsOf(items, func(item T) []string { return []string{"- " + line(item)} }))
}

package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/choice"
	"mesh/engine/code/survey"
	"mesh/engine/guard"
)

func (a *app) codeMapCommand() *cobra.Command {
	var request survey.Request
	cmd := &cobra.Command{
		Use:     "map [PATH]",
		Short:   "Give an overview of the code, or its communities, dead code, hotspots or owners",
		Example: "  mesh code map\n  mesh code map services/billing --report dead-code\n  mesh code map --report owners --max-tokens 500",
		Args:    takes(0, 1),
		RunE: a.codeAction(func(ctx context.Context, args []string) error {
			request.Path = strings.Join(args, "")
			out, err := a.engine.Code.Map(ctx, a.caller, request)
			if err != nil {
				return err
			}
			return a.print(out, func() { a.printMap(out.Map) })
		}),
	}
	cmd.Flags().StringVar((*string)(&request.Report), "report", "", "one of "+choice.Join[survey.Report]())
	cmd.Flags().IntVar(&request.MaxTokens, "max-tokens", survey.DefaultTokens, "the budget, at 4 characters a token")
	return cmd
}

// printMap pads no columns and says no more than the JSON does, so that it keeps to the same budget.
func (a *app) printMap(m survey.Map) {
	for _, line := range m.Summary {
		a.printf("%s\n", guard.OneLine(line))
	}
	printItems(a, "Languages", m.Languages, func(l survey.Language) string {
		return fmt.Sprintf("%s: %s, %s", l.Name, words.Count(l.Files, "file"), words.Count(l.Lines, "line"))
	})
	printItems(a, "Services", m.Services, func(s survey.Service) string {
		return fmt.Sprintf("%s (%s%s%s)%s", s.Name, s.Kind, after(" in ", s.Path), after("; needs ", s.Needs...), after(": ", s.About))
	})
	printItems(a, "Entry points", m.EntryPoints, func(path string) string { return path })
	printItems(a, "Folders", m.Folders, func(f survey.Folder) string {
		return fmt.Sprintf("%s (%s)%s", f.Path, words.Count(f.Lines, "line"), after(": ", f.Key...))
	})
	printItems(a, "Central symbols", m.Central, func(s survey.Central) string {
		return fmt.Sprintf("%s %s, %s, used by %s", s.Kind, s.Name, s.At, words.Count(s.UsedBy, "file"))
	})
	printItems(a, "Communities", m.Communities, func(c survey.Community) string {
		var used []string
		for _, link := range m.Links {
			if link.From == c.ID {
				used = append(used, fmt.Sprint(link.To))
			}
		}
		return fmt.Sprintf("%d. %s (%s, %s)%s%s", c.ID, c.Label, words.Count(c.Files, "file"), words.Count(c.Lines, "line"), after(": ", c.Key...), after("; uses ", used...))
	})
	for _, group := range m.Unused {
		printItems(a, "Confidence "+group.Sure+": "+group.Why, group.Definitions, func(d survey.Definition) string {
			return fmt.Sprintf("%s, %s, %s", d.Name, d.At, words.Count(d.Lines, "line"))
		})
	}
	printItems(a, "Hotspots", m.Hotspots, func(h survey.Hotspot) string {
		return fmt.Sprintf("%s: %s by %s, last %s; %s, used by %s", h.Path, words.Count(h.Commits, "commit"), words.Count(h.Authors, "author"), h.Last, words.Count(h.Lines, "line"), words.Count(h.UsedBy, "file"))
	})
	printItems(a, "Owners", m.Owners, func(o survey.Owner) string { return fmt.Sprintf("%s %d%%, last %s", o.Name, o.Percent, o.Last) })
	printItems(a, "By folder", m.Areas, func(area survey.Area) string {
		var shares []string
		for _, o := range area.Owners {
			shares = append(shares, fmt.Sprintf("%s %d%%", o.Name, o.Percent))
		}
		return area.Path + after(": ", shares...)
	})
	if len(m.LeftOut) > 0 {
		a.printf("\nLeft out: %s. Raise --max-tokens, or give a path.\n", strings.Join(m.LeftOut, ", "))
	}
}

func printItems[T any](a *app, heading string, items []T, line func(T) string) {
	a.printSection(heading, rowsOf(items, func(item T) []string { return []string{"- " + line(item)} }))
}

// after puts a lead before a list, unless that is empty.
func after(lead string, items ...string) string {
	if text := strings.Join(items, ", "); text != "" {
		return lead + text
	}
	return ""
}

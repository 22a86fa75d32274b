package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/ops/memories"
	"mesh/engine/project"
	"mesh/engine/task"
)

func (a *app) askCommand() *cobra.Command {
	query := memory.Query{N: new(int)}
	var noStale bool
	cmd := &cobra.Command{
		Use:        "ask QUERY",
		Short:      "Search the memory by meaning and keyword",
		SuggestFor: []string{"recall", "search", "find"},
		Example:    `  mesh ask "what port does postgres use?" -n 3`,
		Args:       takes(1, -1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			query.Query, query.IncludeStale = strings.Join(args, " "), new(!noStale)
			out, err := a.engine.Memories.Recall(ctx, a.caller, query)
			if err != nil {
				return err
			}
			defer a.sayHiddenMemories(ctx)
			return a.print(out, func() { a.printRecalled(out) })
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(query.N, "n", "n", 5, "how many, up to 50")
	flags.StringVarP((*string)(&query.Type), "type", "t", "", "only this type")
	flags.StringSliceVar(&query.Tags, "tags", nil, "only those with any of these tags")
	flags.BoolVar(&noStale, "no-stale", false, "leave out stale memories")
	return cmd
}

func (a *app) printRecalled(out memories.RecallReply) {
	if out.DidYouMean != "" {
		a.say("Did you mean: %s", out.DidYouMean)
	}
	if len(out.Results) == 0 {
		a.printf("Nothing is known about that in %s.\n", out.Namespace)
	}
	for i, hit := range out.Results {
		a.printMemory(fmt.Sprintf("%d. ", i+1), hit.Memory, hit.MatchReason)
	}
	if len(out.OtherPossible) > 0 {
		a.printHeading("Weak matches:")
	}
	for _, hit := range out.OtherPossible {
		a.printMemory("-  ", hit.Memory, hit.MatchReason)
	}
	a.warn(out.Warnings)
}

// printMemory shows the text, and under it what is known about it.
func (a *app) printMemory(bullet string, m memory.Memory, remarks ...string) {
	indent := "\n" + strings.Repeat(" ", len(bullet))
	facts := []string{m.ID[:8], string(m.Type), m.SourceAgent, m.CreatedAt.Local().Format(time.DateOnly)}
	for _, label := range []struct {
		applies bool
		text    string
	}{
		{m.Namespace != "", "from " + m.Namespace}, {len(m.Tags) > 0, "#" + strings.Join(m.Tags, " #")}, {m.Pinned, "pinned"},
		{m.LocalOnly, "private"}, {m.Quarantined, "quarantined"}, {m.Source != "", "proposed from " + m.Source},
		{m.IsStale, "stale: " + m.StaleReason},
		{m.Branch != "", "from branch " + m.Branch}, {m.Repeats > 0, fmt.Sprintf("said %d times", m.Repeats+1)}, {m.Tier == memory.Cold, "cold"},
		{m.ContradictedBy != "", fmt.Sprintf("contradicted by %.8s", m.ContradictedBy)}, {m.Contradicts != "", fmt.Sprintf("contradicts %.8s", m.Contradicts)},
		{m.SupersededBy != "", fmt.Sprintf("superseded by %.8s", m.SupersededBy)},
	} {
		if label.applies {
			facts = append(facts, label.text)
		}
	}
	content := strings.ReplaceAll(cmp.Or(m.Content, task.Withheld), "\n", indent)
	a.printf("%s%s%s%s\n", bullet, content, indent, a.paint(faint, guard.OneLine(strings.Join(append(facts, remarks...), " · "))))
}

// memoryRow is a memory on one line, as in the brief.
func memoryRow(m memory.Memory) []string { return alone("[" + m.Labels() + "] " + m.Content) }

func (a *app) sayHiddenMemories(ctx context.Context) {
	if p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads); err == nil {
		counts, _ := p.Memories.Count(p.Caller) // a remark is not worth a failure
		a.sayHidden(counts.Private, "memory")
	}
}

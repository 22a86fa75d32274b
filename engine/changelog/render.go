package changelog

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"mesh/engine/caller"
	"mesh/engine/markdown"
	"mesh/engine/memory"
	"mesh/engine/task"
)

func render(log Log, since period, goals map[string]task.Item, totalDecisions int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Changes since %s\n", markdown.Inline(since.label))
	if len(log.CompletedItems)+len(log.ReopenedItems)+len(log.Decisions)+len(log.Commits) == 0 {
		out.WriteString("\nNothing was finished, decided or committed.\n")
	}
	renderFinished(&out, log.CompletedItems, since, goals)
	renderReopened(&out, log.ReopenedItems)
	renderDecisions(&out, log.Decisions, totalDecisions)
	renderCommits(&out, log.Commits)
	return out.String()
}

func renderDecisions(out *strings.Builder, decisions []memory.Memory, total int) {
	if len(decisions) > 0 {
		out.WriteString("\n## Decisions\n\n")
	}
	if total > len(decisions) {
		fmt.Fprintf(out, "These are the latest %s of %s. `mesh log --all` lists them all, and so does JSON.\n\n",
			humanize.Comma(int64(len(decisions))), humanize.Comma(int64(total)))
	}
	for _, decision := range decisions {
		remark := ""
		if decision.ContradictedBy != "" {
			remark = " (since contradicted)"
		}
		remark = caller.Signed(remark+decision.Standing.Remark(), markdown.Inline(decision.Byline()))
		fmt.Fprintf(out, "- %s: %s%s\n", decision.CreatedAt.Local().Format(time.DateOnly), markdown.Inline(decision.Content), remark)
	}
}

func renderCommits(out *strings.Builder, commits []task.Commit) {
	if len(commits) > 0 {
		out.WriteString("\n## Other commits\n\n")
	}
	for _, commit := range commits {
		fmt.Fprintf(out, "- %s\n", commitLine(commit))
	}
}

// renderFinished groups items under their goals, with those that have none last.
func renderFinished(out *strings.Builder, items []task.Item, since period, goals map[string]task.Item) {
	var order []string
	groups := map[string][]*task.Item{}
	for i := range items {
		item := &items[i]
		goal := goals[item.ParentID].ID
		if _, isParent := goals[item.ID]; isParent && goal == "" {
			goal = item.ID
		}
		if groups[goal] == nil && goal != "" {
			order = append(order, goal)
		}
		groups[goal] = append(groups[goal], item)
	}
	for _, goal := range append(order, "") {
		if goal != "" {
			fmt.Fprintf(out, "\n## Goal: %s\n\n", markdown.Inline(goals[goal].SignedTitle()))
		} else if len(groups[goal]) > 0 {
			out.WriteString("\n## Finished\n\n")
		}
		for _, item := range groups[goal] {
			renderItem(out, item, since)
		}
	}
}

func renderReopened(out *strings.Builder, items []task.Item) {
	if len(items) > 0 {
		out.WriteString("\n## No longer finished\n\n")
	}
	for _, item := range items {
		state := task.Reopened
		if item.Status == task.Cancelled {
			state = task.Cancelled
		}
		fmt.Fprintf(out, "- %s %s (%s)\n", item.ShortID, markdown.Inline(item.SignedTitle()), state)
	}
}

func renderItem(out *strings.Builder, item *task.Item, since period) {
	fmt.Fprintf(out, "- %s %s%s: %s\n", item.ShortID, markdown.Inline(item.SignedTitle()), item.Standing.Remark(), markdown.Inline(item.Summary))
	for _, commit := range item.Commits {
		if since.has(commit) {
			fmt.Fprintf(out, "  - %s\n", commitLine(commit))
		}
	}
	if len(item.Evidence) > 0 {
		fmt.Fprintf(out, "  - Evidence: %s\n", markdown.Inline(strings.Join(item.Evidence, ", ")))
	}
}

func commitLine(commit task.Commit) string {
	line := "`" + commit.Short() + "` " + markdown.Inline(commit.Subject)
	if commit.RevertedBy != "" {
		line += " (" + commit.State() + ")"
	}
	return line
}

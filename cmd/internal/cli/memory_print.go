package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"mesh/engine/guard"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// printMemory prints a memory's text, and under it a faint line of facts and any remarks.
func (a *app) printMemory(bullet string, m memory.Memory, remarks ...string) {
	indent := strings.Repeat(" ", len(bullet))
	content := strings.ReplaceAll(cmp.Or(m.Content, task.Withheld), "\n", "\n"+indent)
	facts := strings.Join(append(memoryFacts(m), remarks...), " · ")
	a.printf("%s%s\n", bullet, content)
	a.printf("%s%s\n", indent, a.paint(faint, guard.OneLine(facts)))
	a.printChangedLines(indent, m.ChangedLines())
}

func memoryFacts(m memory.Memory) []string {
	facts := []string{m.ID[:8], string(m.Type), m.SourceAgent, m.CreatedAt.Local().Format(time.DateOnly)}
	addIf := func(applies bool, fact string) {
		if applies {
			facts = append(facts, fact)
		}
	}
	addIf(m.EditedBy != "", "edited by "+m.EditedBy)
	addIf(m.Namespace != "", "from "+m.Namespace)
	addIf(len(m.Tags) > 0, "#"+strings.Join(m.Tags, " #"))
	addIf(m.Pinned && m.PinnedBy == "", "pinned")
	addIf(m.Pinned && m.PinnedBy != "", "pinned by "+m.PinnedBy)
	addIf(m.LocalOnly, "private")
	addIf(m.Quarantined, "quarantined")
	addIf(m.Source != "", "proposed from "+m.Source)
	addIf(m.Doubt() != "", m.Doubt())
	addIf(m.Standing != "", string(m.Standing))
	addIf(m.Branch != "", "from branch "+m.Branch)
	addIf(m.Repeats > 0, fmt.Sprintf("said %d times", m.Repeats+1))
	addIf(m.Tier == memory.Cold, "cold")
	addIf(m.ContradictedBy != "", fmt.Sprintf("contradicted by %.8s", m.ContradictedBy))
	addIf(m.Contradicts != "", fmt.Sprintf("contradicts %.8s", m.Contradicts))
	addIf(m.IsRetired(), "retired")
	addIf(m.SupersededBy != "" && !m.IsRetired(), fmt.Sprintf("superseded by %.8s", m.SupersededBy))
	return facts
}

// memoryLine is a memory on one line, as in the brief.
func memoryLine(m memory.Memory) string { return guard.OneLine("[" + m.Labels() + "] " + m.Content) }

// printMemories prints each memory's line, and under it the changed lines of its mark.
func (a *app) printMemories(heading string, memories []memory.Memory) {
	if len(memories) > 0 {
		a.printHeading(heading)
	}
	for _, m := range memories {
		a.printf("%s\n", memoryLine(m))
		a.printChangedLines("", m.ChangedLines())
	}
}

func (a *app) printChangedLines(indent string, lines []string) {
	for _, line := range lines {
		a.printf("%s  %s\n", indent, line)
	}
}

func (a *app) sayConflict(conflict *memory.Conflict) {
	if conflict != nil {
		a.say("It conflicts with %s (%s by %s): %s",
			conflict.ExistingMemoryID[:8], conflict.ExistingDate, conflict.ExistingAuthor, guard.OneLine(conflict.ExistingContent))
		a.say("Settle that with `mesh conflicts --resolve %s --keep new|existing|both`.", conflict.ContradictionID[:8])
	}
}

// sayHiddenMemories tells a person how many private memories were left out. It is only a hint, so it ignores errors.
func (a *app) sayHiddenMemories(ctx context.Context) {
	p, err := a.engine.Projects.Open(ctx, a.caller, project.Reads)
	if err != nil {
		return
	}
	counts, err := p.Memories.Count(p.Caller)
	if err != nil {
		return
	}
	a.sayHidden(counts.Private, "memory")
}

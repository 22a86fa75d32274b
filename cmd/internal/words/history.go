package words

import (
	"cmp"
	"fmt"
	"strings"

	"mesh/engine/memory"
	"mesh/engine/standing"
	"mesh/engine/task"
)

// Linked says how a commit came to a task, if it has.
func Linked(reason task.Reason) string {
	switch reason {
	case "":
		return ""
	case task.ByHand:
		return "linked by hand"
	case task.ByOnlyActive:
		return "linked to the only task in progress"
	}
	return "linked by " + Of(reason)
}

// TaskEvent says what someone did to a task, and returns the text that came with it.
func TaskEvent(kind string, f task.Fields) (what, text string) {
	return taskAction(kind, f), cmp.Or(f.Note, f.Summary, f.Title, f.Description)
}

func taskAction(kind string, f task.Fields) string {
	if f.SHA != "" {
		return fmt.Sprintf("%s commit %.7s", kind, f.SHA)
	}
	if seen := standing.Describe(kind); seen != "" {
		return seen
	}
	if kind == "undone" {
		return "undid a change"
	}
	if kind != "updated" {
		return kind + " it"
	}
	switch {
	case f.Private != nil:
		return either(*f.Private, "made it private", "made it public")
	case f.Status == task.Todo:
		return "put it back"
	case f.Priority != "":
		return "set the priority to " + string(f.Priority)
	}
	return "updated it"
}

// MemoryChanges lists what an event set in a memory, apart from its text.
func MemoryChanges(f memory.Fields) []string {
	var changes []string
	if f.Type != "" {
		changes = append(changes, "type: "+string(f.Type))
	}
	if f.Tags != nil {
		changes = append(changes, namedList("tags", *f.Tags))
	}
	if f.Files != nil {
		changes = append(changes, namedList("files", *f.Files))
	}
	if f.Pinned != nil {
		changes = append(changes, either(*f.Pinned, "pinned", "unpinned"))
	}
	if f.Private != nil {
		changes = append(changes, either(*f.Private, "made private", "made public"))
	}
	if f.Confidence != nil {
		changes = append(changes, fmt.Sprint("confidence: ", *f.Confidence))
	}
	if f.TTLDays != nil {
		fades := fmt.Sprintf("fades over %v days", *f.TTLDays)
		changes = append(changes, either(*f.TTLDays > 0, fades, "never fades"))
	}
	return changes
}

// namedList describes a list that is stored with one item to a line.
func namedList(name, lines string) string {
	if lines == "" {
		return "no " + name
	}
	return name + ": " + strings.ReplaceAll(lines, "\n", ", ")
}

func either(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

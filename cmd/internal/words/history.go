package words

import (
	"cmp"
	"fmt"
	"strings"

	"mesh/engine/memory"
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

// TaskEvent is what someone did to a task, and the text that came with it.
func TaskEvent(kind string, f task.Fields) (what, text string) {
	switch {
	case f.SHA != "":
		what = fmt.Sprintf("%s commit %.7s", kind, f.SHA)
	case kind == "updated" && f.Private != nil && *f.Private:
		what = "made it private"
	case kind == "updated" && f.Private != nil:
		what = "made it public"
	case kind == "updated" && f.Status == task.Todo:
		what = "put it back"
	case kind == "updated" && f.Priority != "":
		what = "set the priority to " + string(f.Priority)
	default:
		what = kind + " it"
	}
	return what, cmp.Or(f.Note, f.Summary, f.Title, f.Description)
}

// MemoryChanges lists what an event set in a memory, apart from its text.
func MemoryChanges(f memory.Fields) (changes []string) {
	list := func(name string, lines *string) {
		if lines != nil && *lines == "" {
			changes = append(changes, "no "+name)
		} else if lines != nil {
			changes = append(changes, name+": "+strings.ReplaceAll(*lines, "\n", ", "))
		}
	}
	flag := func(set *bool, on, off string) {
		if set != nil && *set {
			changes = append(changes, on)
		} else if set != nil {
			changes = append(changes, off)
		}
	}
	if f.Type != "" {
		changes = append(changes, "type: "+string(f.Type))
	}
	list("tags", f.Tags)
	list("files", f.Files)
	flag(f.Pinned, "pinned", "unpinned")
	flag(f.Private, "made private", "made public")
	if f.Confidence != nil {
		changes = append(changes, fmt.Sprint("confidence: ", *f.Confidence))
	}
	if f.TTLDays != nil {
		flag(new(*f.TTLDays > 0), fmt.Sprintf("fades over %v days", *f.TTLDays), "never fades")
	}
	return changes
}

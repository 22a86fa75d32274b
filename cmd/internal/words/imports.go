package words

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/archive"
)

// MemoriesAndTasks is an amount of data, such as "3 memories and 1 task".
func MemoriesAndTasks(memories, tasks int) string {
	return english.Plural(memories, "memory", "") + " and " + english.Plural(tasks, "task", "")
}

// Omission says what an import left out.
func Omission(omission archive.Omission) string {
	names := strings.Join(omission.Names, ", ")
	if omission.More > 0 {
		names += fmt.Sprintf(" and %d more", omission.More)
	}
	return fmt.Sprintf("left out %s: %s", omission.What, names)
}

package words

import "mesh/engine/ops/sharing"

// Waiting says what an entry that waits to be shared is, and whose.
func Waiting(entry sharing.WaitingEntry) string {
	if entry.IsEdit {
		return "Changed by " + entry.By + "; the team has an earlier version"
	}
	return "New, by " + entry.By
}

package task

import (
	"slices"
	"testing"
)

func closes(message string) bool {
	return slices.Contains(mentionsIn(message, true), mention{name: "task-7", closes: true})
}

func TestPlainStatementsClose(t *testing.T) {
	for _, message := range []string{
		"Closes task-7", "fix task-7", "Resolved: TASK-7.", "Fix task-7: escape the header", "Fixes task-7 by escaping the header",
		"Escape the header (closes task-7)", "Escape the header, fixes task-7", "Escape the header. Fixes task-7", "Escape it [fix task-7]",
		"Escape the header and closes task-7", "Don't crash on nil; fixes task-7", "Fixes task-7 (#12)", "fix(api): close task-7",
		"Escape it\n\nThis fixes task-7.", "Escape it\n\nIt may be slower.\nCloses task-7\nSigned-off-by: A <a@example.com>",
		"Escape it\n\nfixes task-6\nfixes task-7", "Escape it\n\n- Fixes task-7", "Fix task-6, fix task-7", "Closes task-6 and\ntask-7",
		"Escape it\r\n\r\nCloses task-7\r\n", "Closes task-7. Does not fix task-8",
		"Add a retry step (fixes task-7)", "Add the part picker, closes task-7", "Retry only on timeouts (fixes task-7)",
	} {
		if !closes(message) {
			t.Errorf("%q leaves the task open", message)
		}
	}
}

func TestAnythingLessOnlyLinks(t *testing.T) {
	for _, message := range []string{
		"Doesn't fix task-7", "Never closes task-7", "Nearly resolves task-7", "Half-fixes task-7", "Prepare to fix task-7", "No longer fixes task-7",
		"Fix task-7's flaky test", "Fixes task-7 on Linux", "Fixes task-7 (sort of)", "Fixes task-7, I guess", "Fix task-7: first half",
		"Fixes task-7. Mostly.", "Fixes task-7?", "Might this fix task-7", "Fixes task-7-related noise", "Fixes task-7.1", "Fix task-6 and task-7 fixtures",
		"WIP: fixes task-7", "[WIP] Escape it\n\nCloses task-7", "Revert: fixes task-7", "TODO: fix task-7", "Next: fix task-7", "If it passes, closes task-7",
		"Escape it\n\nThis does not\nfix task-7.", "Escape it\n\nFixes task-7\nonly for guests", "Escape it\n\nLeft to do:\n- fix task-7", "Escape it\n\n- [ ] Fixes task-7",
		`Explain "Done. Closes task-7. Bye" in the guide`, "Explain `closes task-7`", "Explain '(closes task-7)'", "Escape it\n\n> Closes task-7",
		"Escape it\n\n```\nCloses task-7\n```", "Escape it\n\n    Closes task-7", "Escape it\n\nThe next commit closes task-7",
		"Escape it\n\nThis does not\nFix task-7", "Fixes task-7; needs a follow-up", "Fixes task-7 - only for admins", "Fixes task-7: backend only",
		"Fix task-7: add a failing test", "Nearly, fixes task-7", "Part 1: fixes task-7", "In part, fixes task-7", "Fix task-7: the server part",
	} {
		if !slices.Contains(mentionsIn(message, true), mention{name: "task-7"}) || closes(message) {
			t.Errorf("%q gives %v", message, mentionsIn(message, true))
		}
	}
}

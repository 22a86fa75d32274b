package history

import (
	"mesh/engine/git"
	"mesh/engine/guard"
)

// names passes authors and paths through the guard. They come up again and again, so it checks each one once.
type names map[string]guard.Text

func (n names) check(name string) guard.Text {
	const longest = 1000
	checked, known := n[name]
	if !known {
		checked = guard.Bounded(name, longest)
		n[name] = checked
	}
	return checked
}

// isSafe reports whether a path may be stored and shown. It cannot be redacted, since it would then name no file.
func (n names) isSafe(path string) bool {
	checked := n.check(path)
	return len(checked.Secrets()) == 0 && !checked.GivesOrders()
}

// safePart is a change without its unsafe paths. It is not ok if none is left.
func (n names) safePart(change git.FileChange) (part git.FileChange, ok bool) {
	switch {
	case change.From == "":
		return change, n.isSafe(change.Path)
	case !n.isSafe(change.From):
		return git.FileChange{Status: 'A', Path: change.Path}, n.isSafe(change.Path)
	case !n.isSafe(change.Path):
		return git.FileChange{Status: 'D', Path: change.From}, true
	}
	return change, true
}

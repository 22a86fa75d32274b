package writeup

import (
	"path"
	"slices"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/code"
	"mesh/engine/git"
)

// The verbs of actions.
const (
	verbAdd    = "Add"
	verbRemove = "Remove"
	verbMove   = "Move"
	verbUpdate = "Update"
)

// action is one thing that a diff does, such as to add some symbols.
type action struct {
	verb  string
	names []string // the first few
	total int
}

// phrase words the action with at most some of its names.
func (a action) phrase(most int) string { return a.verb + " " + series(a.names, a.total, most) }

// distinct counts overloads, which share a name, once.
func (a action) distinct() action {
	names := unique(a.names)
	repeats := len(a.names) - len(names)
	return action{a.verb, names, a.total - repeats}
}

// with adds some symbols to the action.
func (a action) with(symbols code.Few[code.Mention]) action {
	names := slices.Concat(a.names, namesOf(symbols))
	return action{a.verb, names, a.total + symbols.Total}.distinct()
}

func namesOf(symbols code.Few[code.Mention]) []string {
	return mapped(symbols.First, func(m code.Mention) string { return m.Name })
}

// actions lists what the diff does to the code, the most notable first.
func (c Change) actions() []action {
	diff := c.Impact.Diff
	removed, changed := c.signatureActions()
	removed = removed.with(diff.Removed)
	changed = changed.with(diff.Edited)
	added := action{verbAdd, namesOf(diff.Added), diff.Added.Total}
	moved := action{verbMove, mapped(diff.Moved.First, func(m code.Change) string { return m.Name }), diff.Moved.Total}
	if diff.Moved.Total > 0 && diff.Moved.First[0].Kind == "file" {
		moved.names[0] = diff.Moved.First[0].From
	}

	var ordered []action
	switch {
	case diff.NewPublic > 0:
		added.names = first(added.names, diff.NewPublic)
		added.total = diff.NewPublic
		ordered = []action{added, removed, moved, changed}
	case moved.total+removed.total > changed.total+added.total:
		ordered = []action{moved, removed, changed, added}
	default: // private helpers come and go in the service of an edit
		ordered = []action{changed, moved, added, removed}
	}

	var actions []action
	for _, a := range ordered {
		if len(a.names) > 0 {
			actions = append(actions, a.distinct())
		}
	}
	return actions
}

// signatureActions is what the diff does to public signatures.
func (c Change) signatureActions() (removed, changed action) {
	diff := c.Impact.Diff
	removed = action{verb: verbRemove, total: diff.GonePublic}
	changed = action{verb: verbUpdate, total: diff.Signatures.Total - diff.GonePublic}
	for _, signature := range diff.Signatures.First {
		if signature.Removed {
			removed.names = append(removed.names, signature.Name)
		} else {
			changed.names = append(changed.names, signature.Name)
		}
	}
	return removed.distinct(), changed.distinct()
}

// fileAction describes a diff by its files, for one that changes no symbol.
func (c Change) fileAction() action {
	const maxNamed = 5
	names := unique(mapped(c.Files, func(f git.FileChange) string { return path.Base(f.Path) }))
	if len(names) > maxNamed {
		count := english.Plural(len(c.Files), "file", "")
		if folder := c.folder(); folder != "" {
			count += " in " + shortFolder(folder)
		}
		names = []string{count}
	}

	verbs := unique(mapped(c.Files, fileVerb))
	switch {
	case len(verbs) != 1:
		return action{verbUpdate, names, len(names)}
	case len(c.Files) == 1 && verbs[0] == verbMove:
		return action{verbMove, []string{c.Files[0].From + " to " + c.Files[0].Path}, 1}
	}
	return action{verbs[0], names, len(names)}
}

func fileVerb(file git.FileChange) string {
	switch file.Status {
	case 'A':
		return verbAdd
	case 'D':
		return verbRemove
	case 'R':
		return verbMove
	}
	return verbUpdate
}

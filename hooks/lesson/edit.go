package lesson

import (
	"path"
	"slices"
	"strings"
)

// Edit is a change to one file.
type Edit struct {
	File     string // from the top of the work tree
	Old, New string // the text that was replaced, and what replaced it
	IsWhole  bool   // New is all of the file, and Old is unknown
}

// edit is what is kept of an Edit.
type edit struct {
	File digest
	// Sum adds up the new lines and takes away the old, so that lines which only give the place cancel out.
	Sum     digest
	IsWhole bool `json:",omitempty"`
	IsAside bool `json:",omitempty"` // it only added a few lines, such as a print or an import, which are often meant to go again
}

const (
	maxEdits = 40
	maxNames = 80
	maxAside = 5 // lines
)

// Edited notes a use of an edit tool.
func (p *Progress) Edited(edits []Edit) {
	for _, e := range edits {
		kept := e.keep()
		if p.isUndoneBy(kept) {
			p.notice(Undone, digestOf(path.Base(e.File)))
		}
		p.Edits = keepLast(p.Edits, kept, maxEdits)
		p.noteNames(e.File)
	}
	p.codeChanged()
	p.Unshipped++
	p.step()
}

func (e Edit) keep() edit {
	added := map[string]int{}
	for line := range strings.Lines(e.New) {
		added[strings.TrimSpace(line)]++
	}
	for line := range strings.Lines(e.Old) {
		added[strings.TrimSpace(line)]--
	}
	delete(added, "")

	var sum digest
	var more, fewer int
	for line, count := range added {
		sum += digest(count) * digestOf(line)
		more += max(count, 0)
		fewer += max(-count, 0)
	}
	return edit{File: digestOf(e.File), Sum: sum & digestMask, IsWhole: e.IsWhole, IsAside: min(more, fewer) == 0 && more+fewer <= maxAside}
}

// isUndoneBy reports whether an edit reverses an earlier one, or writes a file as it was before it was last changed.
func (p *Progress) isUndoneBy(e edit) bool {
	if e.Sum == 0 {
		return false
	}
	earlier := slices.DeleteFunc(slices.Clone(p.Edits), func(other edit) bool { return other.File != e.File })
	if e.IsWhole {
		return slices.Contains(earlier, e) && earlier[len(earlier)-1] != e
	}
	return !e.IsAside && slices.Contains(earlier, edit{File: e.File, Sum: -e.Sum & digestMask})
}

func (p *Progress) noteNames(file string) {
	for name := range strings.SplitAfterSeq(file, "/") { // a folder's keeps its slash
		if d := digestOf(name); !slices.Contains(p.Names, d) {
			p.Names = keepLast(p.Names, d, maxNames)
		}
	}
}

// isDiscardedBy reports whether a call has git throw away what the session wrote.
func (p *Progress) isDiscardedBy(c call) bool {
	verb, args := c.Git()
	has := func(arg string) bool { return slices.Contains(args, arg) }
	switch {
	case len(p.Names) == 0:
		return false
	case verb == "revert":
		return true
	case verb == "reset":
		return has("--hard") && (p.Unshipped > 0 || slices.ContainsFunc(args, isEarlierCommit))
	case verb == "restore" && (!has("--staged") || has("--worktree")):
		return p.hasEdited(args, true)
	case verb == "checkout" && !has("--ours") && !has("--theirs"):
		return p.hasEdited(args, has("--")) // without that, a name such as "main" or "docs" is more likely a branch's
	}
	return false
}

func isEarlierCommit(arg string) bool {
	return strings.HasPrefix(arg, "HEAD~") || strings.HasPrefix(arg, "HEAD^")
}

func (p *Progress) hasEdited(paths []string, orBelow bool) bool {
	return slices.ContainsFunc(paths, func(arg string) bool {
		name := path.Base(arg)
		return name == "." || slices.Contains(p.Names, digestOf(name)) || orBelow && slices.Contains(p.Names, digestOf(name+"/"))
	})
}

package writeup

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/code/index"
	"mesh/engine/git"
	"mesh/engine/guard"
)

const maxSubject = 72

// subject says what the change is for if a task or commit does, and else what it does.
func (c Change) subject() string {
	style := conventionOf(c.History)
	if title := c.title(); title != "" {
		return fitSubject(style.apply(title, c))
	}
	var subject string
	for _, phrase := range c.phrases() {
		title := defuse(guard.OneLine(guard.Quoted(phrase, maxProse)))
		subject = style.apply(title, c)
		if utf8.RuneCountInString(subject) <= maxSubject {
			break
		}
	}
	return fitSubject(subject)
}

// fitSubject cuts a subject to length, at the end of a clause if it can.
func fitSubject(subject string) string {
	if utf8.RuneCountInString(subject) <= maxSubject {
		return subject
	}
	subject = shortened(subject, maxSubject)
	end := 0
	for _, boundary := range []string{". ", ", ", "; ", " (", " so that ", " because ", " when ", " instead of "} {
		end = max(end, strings.LastIndex(subject, boundary))
	}
	if end > maxSubject/3 {
		subject = subject[:end]
	}
	if strings.Count(subject, "`")%2 == 1 {
		subject = subject[:strings.LastIndexByte(subject, '`')]
	}
	return strings.TrimSpace(subject)
}

// title is what the goal, the tasks or the largest commit call the change, or "".
func (c Change) title() string {
	switch {
	case len(c.Tasks) > 1 && c.Goal != "":
		return c.publishable(c.Goal)
	case len(c.Tasks) > 1:
		oldest := c.publishable(c.Tasks[0].Title)
		next := c.publishable(c.Tasks[1].Title)
		both := strings.TrimSuffix(oldest, ".") + " and " + recased(next, unicode.ToLower)
		if len(c.Tasks) == 2 && len(both) <= maxSubject-len("refactor: ") {
			return both
		}
		return oldest
	case len(c.Tasks) == 1:
		return c.publishable(c.Tasks[0].Title)
	case len(c.Commits) > 0:
		largest := slices.MaxFunc(c.Commits, func(a, b git.Commit) int { return a.FileCount - b.FileCount })
		return c.publishable(largest.Subject())
	}
	return ""
}

// phrases words the diff itself, from the fullest wording to the shortest.
func (c Change) phrases() []string {
	const maxNamed = 3
	actions := c.actions()
	phrases := c.specialPhrases(actions)

	var lead action
	var place string
	if len(actions) > 0 {
		lead = actions[0]
		place = c.place()
	} else {
		lead = c.fileAction()
	}

	var withoutPlace []string
	for most := maxNamed; most > 0; most-- {
		phrase := lead.phrase(most)
		lastWord := place[strings.LastIndexByte(place, ' ')+1:]
		if place != "" && !strings.HasSuffix(phrase, lastWord) {
			phrases = append(phrases, phrase+preposition(lead.verb)+place)
		}
		withoutPlace = append(withoutPlace, phrase)
	}
	fallback := "Update " + cmp.Or(c.folder(), english.Plural(len(c.Files), "file", ""))
	return slices.Concat(phrases, withoutPlace, []string{fallback})
}

// specialPhrases words a diff that is a move or a replacement.
func (c Change) specialPhrases(actions []action) (phrases []string) {
	diff := c.Impact.Diff
	from, to := c.movedFolder()
	if from != to && from != "" && to != "" && diff.NewPublic == 0 {
		phrases = append(phrases, "Move "+from+" to "+to)
	}
	if len(actions) > 0 && actions[0].verb == verbMove && diff.Moved.Total == 1 {
		phrases = append(phrases, "Move "+actions[0].names[0]+" to "+fileOf(diff.Moved.First[0].Mention))
	}
	if len(actions) > 1 {
		added, removed := actions[0], actions[1]
		if added.verb == verbAdd && removed.verb == verbRemove && added.total == 1 && removed.total == 1 {
			phrases = append(phrases, "Replace "+removed.names[0]+" with "+added.names[0])
		}
	}
	return phrases
}

// place is the change's only file, or else its folder, which may be "".
func (c Change) place() string {
	if len(c.Files) == 1 {
		return path.Base(c.Files[0].Path)
	}
	return shortFolder(c.folder())
}

func preposition(verb string) string {
	switch verb {
	case verbAdd:
		return " to "
	case verbRemove:
		return " from "
	}
	return " in "
}

func isTest(f git.FileChange) bool { return (&index.File{Path: f.Path}).IsTest() }

func isDoc(f git.FileChange) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(f.Path)) || strings.HasPrefix(f.Path, "docs/")
}

// folder is the deepest that holds the whole change, leaving its tests and docs aside if there is more.
func (c Change) folder() string {
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f git.FileChange) bool { return isTest(f) || isDoc(f) })
	if len(files) == 0 {
		files = c.Files
	}
	return commonFolder(mapped(files, func(f git.FileChange) string { return f.Path }))
}

// movedFolder is where several renamed files were, and are.
func (c Change) movedFolder() (from, to string) {
	var before, after []string
	for _, f := range c.Files {
		if f.From != "" {
			before = append(before, f.From)
			after = append(after, f.Path)
		}
	}
	if len(before) < 2 {
		return "", ""
	}
	return commonFolder(before), commonFolder(after)
}

func commonFolder(paths []string) string {
	folder := "."
	for i, name := range paths {
		if i == 0 {
			folder = path.Dir(name)
		}
		for folder != "." && !strings.HasPrefix(name, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return strings.TrimSuffix(folder, ".")
}

// shortFolder calls a deep folder by its own name.
func shortFolder(folder string) string {
	if len(folder) > maxSubject/4 {
		return path.Base(folder)
	}
	return folder
}

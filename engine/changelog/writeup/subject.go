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
		return fitted(style.apply(title, c))
	}
	var subject string
	for _, phrase := range c.phrases() {
		if subject = style.apply(inert(guard.OneLine(guard.Quoted(phrase, maxProse))), c); utf8.RuneCountInString(subject) <= maxSubject {
			break
		}
	}
	return fitted(subject)
}

// fitted cuts a subject to length, at the end of a clause if it can.
func fitted(subject string) string {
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

func (c Change) title() string {
	switch {
	case len(c.Tasks) > 1 && c.Goal != "":
		return c.prose(c.Goal)
	case len(c.Tasks) > 1:
		first, second := c.prose(c.Tasks[0].Title), c.prose(c.Tasks[1].Title)
		if both := strings.TrimSuffix(first, ".") + " and " + recased(second, unicode.ToLower); len(c.Tasks) == 2 && len(both) <= maxSubject-len("refactor: ") {
			return both
		}
		return first
	case len(c.Tasks) == 1:
		return c.prose(c.Tasks[0].Title)
	case len(c.Commits) > 0:
		return c.prose(slices.MaxFunc(c.Commits, func(a, b git.Commit) int { return a.FileCount - b.FileCount }).Subject())
	}
	return ""
}

// phrases words the diff itself, from the fullest wording to the shortest.
func (c Change) phrases() (phrases []string) {
	deeds, where := c.deeds(), ""
	if folder := c.folder(); len(c.Files) == 1 {
		where = " in " + path.Base(c.Files[0].Path)
	} else if folder != "" {
		where = " in " + briefly(folder)
	}
	if from, to := c.movedFolder(); from != to && from != "" && to != "" && c.Impact.Diff.NewPublic == 0 {
		phrases = append(phrases, "Move "+from+" to "+to)
	}
	if moved := c.Impact.Diff.Moved; len(deeds) > 0 && deeds[0].verb == "Move" && moved.Total == 1 {
		phrases = append(phrases, "Move "+deeds[0].names[0]+" to "+fileOf(moved.First[0].Mention))
	}
	if len(deeds) > 1 && deeds[0].verb == "Add" && deeds[1].verb == "Remove" && deeds[0].total == 1 && deeds[1].total == 1 {
		phrases = append(phrases, "Replace "+deeds[1].names[0]+" with "+deeds[0].names[0])
	}
	if len(deeds) == 0 {
		deeds, where = []deed{c.fileDeed()}, ""
	}
	lead := deeds[0]
	if lead.verb == "Add" || lead.verb == "Remove" {
		where = strings.Replace(where, " in ", map[string]string{"Add": " to ", "Remove": " from "}[lead.verb], 1)
	}
	var bare []string // without the place
	for most := 3; most > 0; most-- {
		phrase := lead.verb + " " + series(lead.names, lead.total, most)
		if where != "" && !strings.HasSuffix(phrase, where[strings.LastIndexByte(where, ' ')+1:]) {
			phrases = append(phrases, phrase+where)
		}
		bare = append(bare, phrase)
	}
	return slices.Concat(phrases, bare, []string{"Update " + cmp.Or(c.folder(), english.Plural(len(c.Files), "file", ""))})
}

func (c Change) fileDeed() deed {
	verbs := unique(mapped(c.Files, func(f git.FileChange) string {
		return cmp.Or(map[byte]string{'A': "Add", 'D': "Remove", 'R': "Move"}[f.Status], "Update")
	}))
	names := unique(mapped(c.Files, func(f git.FileChange) string { return path.Base(f.Path) }))
	if len(names) > 5 {
		names = []string{strings.TrimSuffix(english.Plural(len(c.Files), "file", "")+" in "+briefly(c.folder()), " in ")}
	}
	switch {
	case len(verbs) != 1:
		return deed{"Update", names, len(names)}
	case len(c.Files) == 1 && verbs[0] == "Move":
		return deed{"Move", []string{c.Files[0].From + " to " + c.Files[0].Path}, 1}
	}
	return deed{verbs[0], names, len(names)}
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
			before, after = append(before, f.From), append(after, f.Path)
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

// briefly calls a deep folder by its own name.
func briefly(folder string) string {
	if len(folder) > maxSubject/4 {
		return path.Base(folder)
	}
	return folder
}

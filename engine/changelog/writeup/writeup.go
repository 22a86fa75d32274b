// Package writeup words a change for others to read: as a commit message, or as a pull request.
package writeup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"mesh/engine/code"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/task"
)

// Change is what is known of a change. All of it may be published.
type Change struct {
	Tasks     []task.Item // oldest first
	Goal      string      // the title of the one that they all serve
	Decisions []string    // the most telling first
	Commits   []git.Commit
	Files     []git.FileChange
	Impact    code.Impacted
	History   []string // the subjects of earlier commits, which show the convention
}

// Text is a commit message or a pull request.
type Text struct {
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

const (
	maxTasks = 10
	maxProse = 1200 // characters of one stored text
)

// account is what a task says of its work.
func (c Change) account(t task.Item) string {
	text := cmp.Or(t.Summary, t.Description)
	// A commit that closes a task leaves its subject as the summary.
	if sameWords(text, t.Title) || slices.ContainsFunc(t.Commits, func(commit task.Commit) bool { return commit.Subject == text }) {
		text = t.Description
	}
	return c.prose(text)
}

func sameWords(a, b string) bool {
	return strings.EqualFold(strings.Trim(a, ". "), strings.Trim(b, ". "))
}

// prose makes stored text fit to publish, but for markup. Text that gives orders is left out.
func (c Change) prose(stored string) string {
	text := guard.Bounded(stored, guard.MaxText)
	if text.GivesOrders() {
		return ""
	}
	return inert(shortened(withoutShortNames(guard.OneLine(text.String()), c.Tasks), maxProse))
}

// taskLine is a task as one of a list.
func (c Change) taskLine(t task.Item) string {
	if account := c.account(t); account != "" {
		return sentence(c.prose(t.Title)) + " " + sentence(account)
	}
	return c.prose(t.Title)
}

func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, "…") || strings.ContainsAny(text[len(text)-1:], ".!?:") {
		return text
	}
	return text + "."
}

// shortened cuts text at a word to at most n characters.
func shortened(text string, n int) string {
	letters := []rune(text)
	if len(letters) <= n {
		return text
	}
	kept := string(letters[:n-1])
	if space := strings.LastIndexByte(string(letters[:n]), ' '); space > len(kept)/2 {
		kept = kept[:space]
	}
	return strings.TrimRight(kept, " ,;:") + "…"
}

// series names a few things, and counts the rest.
func series(names []string, total, most int) string {
	if names = slices.Clone(names[:min(len(names), most)]); total > len(names) {
		names = append(names, fmt.Sprintf("%d more", total-len(names)))
	}
	return english.WordSeries(names, "and")
}

func mapped[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		if t := text(item); t != "" {
			texts = append(texts, t)
		}
	}
	return texts
}

// deed is one thing that a diff does, such as to add some symbols.
type deed struct {
	verb  string
	names []string
	total int
}

// deeds lists what the diff does to the code, the most notable first.
func (c Change) deeds() []deed {
	d := c.Impact.Diff
	named := func(verb string, list code.Few[code.Mention]) deed {
		return deed{verb, mapped(list.First, func(m code.Mention) string { return m.Name }), list.Total}
	}
	removed, changed := c.signatureDeeds()
	removed, changed = removed.and(named("Remove", d.Removed)), changed.and(named("Update", d.Edited))
	moved := deed{"Move", mapped(d.Moved.First, func(m code.Change) string { return m.Name }), d.Moved.Total}
	if d.Moved.Total > 0 && d.Moved.First[0].Kind == "file" {
		moved.names[0] = d.Moved.First[0].From
	}
	added := named("Add", d.Added)
	deeds := []deed{changed, moved, added, removed} // private helpers come and go in the service of an edit
	if d.NewPublic > 0 {
		added.names, added.total = added.names[:min(len(added.names), d.NewPublic)], d.NewPublic
		deeds = []deed{added, removed, moved, changed}
	} else if moved.total+removed.total > changed.total+added.total {
		deeds = []deed{moved, removed, changed, added}
	}
	deeds = slices.DeleteFunc(deeds, func(d deed) bool { return len(d.names) == 0 })
	for i := range deeds {
		deeds[i] = deeds[i].and(deed{})
	}
	return deeds
}

// signatureDeeds is what the diff does to public signatures.
func (c Change) signatureDeeds() (removed, changed deed) {
	d := c.Impact.Diff
	removed, changed = deed{verb: "Remove", total: d.GonePublic}, deed{verb: "Update", total: d.Signatures.Total - d.GonePublic}
	for _, s := range d.Signatures.First {
		if s.Removed {
			removed.names = append(removed.names, s.Name)
		} else {
			changed.names = append(changed.names, s.Name)
		}
	}
	return removed.and(deed{}), changed.and(deed{})
}

// and joins two deeds. Overloads share a name, which counts once.
func (d deed) and(other deed) deed {
	all := slices.Concat(d.names, other.names)
	names := unique(all)
	return deed{d.verb, names, d.total + other.total - len(all) + len(names)}
}

func unique(texts []string) (kept []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			kept, seen[text] = append(kept, text), true
		}
	}
	return kept
}

// trailers link a commit to its tasks on every machine.
func (c Change) trailers() string {
	return strings.Join(mapped(c.Tasks[:min(len(c.Tasks), maxTasks)], func(t task.Item) string { return "Mesh-Task: " + t.ID }), "\n")
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

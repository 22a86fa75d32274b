package facts

import (
	"slices"
	"strings"
	"unicode"

	"mesh/engine/lazy"
	"mesh/engine/markdown"
)

// heading is a title, and what it tells of the text under it.
type heading struct {
	level    int
	start    int  // how many passages of the turn came before it
	isAside  bool // its writer does not assert what follows
	isStatus bool // what follows is the status of a decision record
}

// boldLevel is that of a bold line or a label, which rank below the six levels of headings.
const boldLevel = 7

// outline is the headings above a line, from the outside in.
type outline []heading

func (o outline) with(h heading) outline {
	return append(slices.DeleteFunc(o, func(above heading) bool { return above.level >= h.level }), h)
}

func (o outline) inAside() bool {
	return slices.ContainsFunc(o, func(h heading) bool { return h.isAside })
}

func (o outline) inStatus() bool { return len(o) > 0 && o[len(o)-1].isStatus }

// titleOf reads a line as a heading, or as a bold line that stands for one. The level of any other is 0.
func titleOf(line string) (title string, level int) {
	title = strings.TrimLeft(line, "#")
	if len(title) < len(line) && strings.HasPrefix(title, " ") {
		return strings.TrimSpace(title), len(line) - len(title)
	}
	title, isBold := markdown.BoldLine(strings.TrimSuffix(line, ":"))
	if isBold && len(strings.Fields(title)) < minWords {
		return title, boldLevel
	}
	return "", 0
}

// underlineLevel is the level of the heading above a line such as "-----", or 0.
func underlineLevel(line string) int {
	if len(line) < len("---") || strings.Trim(line, line[:1]) != "" {
		return 0
	}
	return 1 + strings.IndexByte("=-~", line[0])
}

// announcesAsides reports whether a title is that of plans, options, faults or recollections, none of which its writer asserts.
func announcesAsides(title string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "plan", "plans", "steps", "todo", "will", "ll", "could", "ideas", "questions", "example", "examples",
			"option", "options", "alternative", "alternatives", "considered", "positions", "proposal", "propose", "proposed", "suggest", "suggestions",
			"rejected", "declined", "discarded", "abandoned", "superseded", "deprecated", "obsolete",
			"bug", "bugs", "issues", "problem", "problems", "symptom", "symptoms",
			"memory", "memories", "mesh", "recalled", "remembers":
			return true
		}
	}
	return false
}

// reportField matches the headings and labels of the usual forms for a bug report.
var reportField = lazy.Regexp(`(?i)^[^\pL]*(?:(?:expected|actual|observed)(?: (?:behaviou?r|results?|output|outcome))?|current behaviou?r|` +
	`(?:steps |how )?to reproduce|repro(?:duction)?(?: steps)?|bug (?:report|description)|describe the (?:bug|issue|problem)|` +
	`what (?:happened|did you (?:see|expect))[\pL ]*)[*_ ]*(?:[:?]|$)`)

// isReportField looks only at the start of a line, for speed.
func isReportField(line string) bool {
	const longest = 48
	start := line[:min(len(line), longest)]
	return (len(line) <= longest || strings.ContainsAny(start, ":?")) && reportField().MatchString(start)
}

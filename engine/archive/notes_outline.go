package archive

import (
	"strings"
	"unicode"

	"mesh/engine/lazy"
	"mesh/engine/markdown"
)

// entry is what becomes one memory: a paragraph, a table, a list item with all that is
// under it, or a list with the line that introduces it.
type entry struct {
	line    int
	text    string
	isItem  bool // the text followed a bullet or a number
	section *section
	leadIn  string // of the paragraph before it
}

// outline is a note's entries, each in its section.
type outline struct {
	entries  []entry
	omitted  []omittedLine
	hasTitle bool
}

type omittedLine struct {
	what string
	line int
}

// Lines that act as headings rank below the six levels of real ones.
const (
	summaryLevel = 7 + iota // of an HTML details element
	boldLevel
	labelLevel // such as "Staging:" above paragraphs
)

// outlineParser reads a note line by line. A CommonMark parser would not do: people
// mean a bold line as a heading, and an entry must keep its text as it was written.
type outlineParser struct {
	outline
	section    *section
	open       entry    // the entry being read
	lines      []string // its text so far
	leadIn     string   // for the entries that come next
	itemLabel  string   // for the rest of the list
	afterGap   bool
	fence      string // that opened the code being read
	inComment  bool
	itemIndent int // of the list that the open item is in
}

func parseOutline(lines []string, start int, root *section) outline {
	p := outlineParser{section: root}
	for i := start; i < len(lines); i++ {
		p.readLine(i+1, lines[i])
	}
	p.endEntry()
	p.closeSections(1)
	return p.outline
}

var (
	hashHeading = lazy.Regexp(`^ {0,3}(#{1,6})(?:[ \t\x{a0}]+(.*?))?(?:[ \t]+#+)?[ \t]*$`)
	htmlHeading = lazy.Regexp(`(?i)^\s*(?:<details[^>]*>\s*)?<(?:h([1-6])|summary)[^>]*>(.*)</(?:h[1-6]|summary)>\s*$`)
)

func (p *outlineParser) readLine(number int, line string) {
	trimmed := strings.TrimSpace(line)
	switch {
	case p.fence != "":
		if strings.HasPrefix(trimmed, p.fence) && strings.Trim(trimmed, p.fence[:1]) == "" {
			p.fence = ""
		}
		p.addLine(number, line)
	case p.inComment || strings.HasPrefix(trimmed, "<!--"):
		p.skipComment(number, trimmed)
	case trimmed == "":
		p.afterGap = true
	case fenceOf(trimmed) != "":
		p.fence = fenceOf(trimmed)
		p.addLine(number, line)
	case strings.Trim(trimmed, "-*_= ") == "":
		p.readRule(trimmed)
	default:
		wasHeading := p.readHeading(number, line)
		if !wasHeading {
			p.readText(number, line)
		}
	}
}

func (p *outlineParser) skipComment(number int, line string) {
	if !p.inComment {
		p.omitted = append(p.omitted, omittedLine{"HTML comments", number})
	}
	_, rest, closed := strings.Cut(line, "-->")
	p.inComment = !closed
	rest = strings.TrimSpace(rest)
	if rest != "" {
		p.readText(number, rest)
	}
}

// readRule takes a line of dashes or the like, which underlines a heading or ends a passage.
func (p *outlineParser) readRule(rule string) {
	isUnderline := strings.Trim(rule, "=") == "" || strings.Trim(rule, "-") == ""
	if !isUnderline || p.afterGap || p.open.isItem || len(p.lines) != 1 || endsSentence(p.lines[0]) {
		p.endEntry()
		p.leadIn = ""
		p.itemLabel = ""
		p.closeSections(boldLevel)
		return
	}
	level := 2
	if rule[0] == '=' {
		level = 1
	}
	p.endAsHeading(level)
}

// endAsHeading takes the open entry, which has one line, as a heading.
func (p *outlineParser) endAsHeading(level int) {
	title := p.lines[0]
	p.lines = nil
	p.openSection(level, p.open.line, title)
}

// readHeading reports whether the line was a heading, or the end of a details element.
func (p *outlineParser) readHeading(number int, line string) bool {
	trimmed := strings.TrimSpace(line)
	if !strings.ContainsAny(trimmed[:1], "#<*_") || indentOf(line) > 0 && p.open.isItem {
		return false
	}
	if match := hashHeading().FindStringSubmatch(line); match != nil {
		p.openSection(len(match[1]), number, match[2])
		return true
	}
	if match := htmlHeading().FindStringSubmatch(line); match != nil {
		level := summaryLevel
		if match[1] != "" {
			level = int(match[1][0] - '0')
		}
		p.openSection(level, number, match[2])
		return true
	}
	if isOneOf(trimmed, "<details> </details>") {
		p.endEntry()
		p.closeSections(summaryLevel)
		return true
	}
	title, isBold := markdown.BoldLine(strings.TrimSuffix(trimmed, ":"))
	if !isBold || indentOf(line) > 0 || endsSentence(title) || hasStatus(title) {
		return false
	}
	p.openSection(boldLevel, number, trimmed)
	return true
}

func (p *outlineParser) readText(number int, line string) {
	// A list may be indented as a whole.
	indent := indentOf(line)
	text, isItem := listItem(strings.TrimSpace(line))
	inParagraph := len(p.lines) > 0 && !p.open.isItem

	switch {
	case isItem && inParagraph && endsWithColon(p.lines[0]):
		// The items may be steps, or conditions that hold only together.
	case isItem && (indent == 0 || len(p.lines) == 0 || p.open.isItem && indent <= p.itemIndent):
		p.startItem()
		p.itemIndent = indent
		line = text
	case indent == 0 && p.afterGap:
		p.startParagraph()
	case indent == 0 && p.open.isItem && endsWithColon(line) && unicode.IsUpper([]rune(line)[0]):
		p.startParagraph()
	}
	p.addLine(number, line)
}

func (p *outlineParser) startItem() {
	switch {
	case len(p.lines) > 0 && !p.open.isItem && p.introducesList():
		p.endAsLeadIn()
	case len(p.lines) == 1 && p.open.isItem && isLabelItem(p.lines[0]):
		// It is an entry too, since it may only be a field that was left blank.
		label := plainLabel(p.lines[0])
		p.itemLabel = ""
		p.endEntry()
		p.itemLabel = label
	default:
		p.endEntry()
	}
	p.open.isItem = true
}

// introducesList reports whether the open paragraph is about the list that follows it.
func (p *outlineParser) introducesList() bool {
	last := strings.TrimSpace(p.lines[len(p.lines)-1])
	isMarkup := strings.ContainsAny(firstChars(last, 1), "|`~<@[") && !endsWithColon(last)
	if isMarkup || hasStatus(last) {
		return false
	}
	for _, word := range wordsOf(last) {
		if isOneOf(word, "following these below") {
			return true
		}
	}
	return !endsSentence(last) || !p.afterGap
}

func (p *outlineParser) startParagraph() {
	const longestLabel = 4 // words
	switch {
	case len(p.lines) == 0:
	case p.open.isItem || !endsWithColon(p.lines[len(p.lines)-1]):
		p.endEntry()
		p.leadIn = ""
	case len(p.lines) == 1 && len(strings.Fields(p.lines[0])) <= longestLabel:
		p.endAsHeading(labelLevel)
	default:
		p.endAsLeadIn()
	}
}

// endAsLeadIn makes the open paragraph the context of what follows. It is an entry too, if it says more than that.
func (p *outlineParser) endAsLeadIn() {
	text := strings.Join(p.lines, " ")
	leadIn := text
	if len(text) > maxHeading {
		start := strings.LastIndex(strings.TrimSpace(text), ". ") + 1
		leadIn = text[start:]
	} else if !endsSentence(text) && !strings.Contains(text, ". ") && !strings.Contains(text, "](") {
		p.lines = nil
	}
	p.endEntry()
	p.leadIn = strings.TrimSuffix(plainLabel(leadIn), ".")
}

func (p *outlineParser) addLine(number int, line string) {
	if len(p.lines) == 0 {
		p.open.line = number
		if !p.open.isItem && endsWithColon(line) {
			p.closeSections(labelLevel)
		}
	}
	p.lines = append(p.lines, line)
	p.afterGap = false
}

func (p *outlineParser) endEntry() {
	e := p.open
	e.text = strings.TrimSpace(strings.Join(p.lines, "\n"))
	e.section = p.section
	if !e.isItem {
		p.itemLabel = ""
	}
	e.leadIn = joined(" > ", p.leadIn, p.itemLabel)
	p.open = entry{}
	p.lines = nil
	if e.text == "" {
		return
	}
	p.entries = append(p.entries, e)
	p.section.isEmpty = false
	p.section.readStatus(e.text)
}

func (p *outlineParser) openSection(level, line int, title string) {
	p.endEntry()
	p.leadIn = ""
	p.itemLabel = ""
	p.closeSections(level)
	p.hasTitle = p.hasTitle || level == 1
	p.section.isEmpty = false
	if hasStatus(title) { // as in "## Status: rejected"
		p.section.readStatus(title)
	}
	p.section = &section{parent: p.section, level: level, line: line, title: strings.TrimSpace(title), isEmpty: true}
}

// closeSections leaves the sections of a level and below. No heading's text is lost in silence.
func (p *outlineParser) closeSections(level int) {
	for ; p.section.level >= level; p.section = p.section.parent {
		s := p.section
		switch {
		case len(s.title) > maxHeading, s.isEmpty && s.level >= boldLevel:
			p.entries = append(p.entries, entry{line: s.line, text: s.title, section: s.parent})
		case s.isEmpty && !saysNothing(s.title):
			p.omitted = append(p.omitted, omittedLine{"headings with nothing under them", s.line})
		}
	}
}

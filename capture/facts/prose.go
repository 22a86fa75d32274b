// Package facts picks the few statements of a conversation that are worth remembering, by rule or with a model.
package facts

import (
	"slices"
	"strings"
	"unicode"

	"mesh/capture/transcript"
	"mesh/engine/lazy"
)

// Prose reduces messages to the paragraphs that their speaker composed. It leaves out code,
// quotations, tables, plans, what a host wraps in tags, and all that Mesh itself prints.
type Prose struct {
	Visit func(paragraph transcript.Message)

	paragraph transcript.Message
	lines     []string
	wrapped   bool               // the last line broke off in mid-sentence
	speaker   transcript.Speaker // in a plain text, whoever the last label named
	until     string             // what ends the block that is being skipped
	inPlan    bool               // until the next heading
	inList    bool               // of steps, until the next plain line
	inBrief   bool               // in one of Mesh's briefs
}

const (
	minWrappedLine  = 60 // a shorter line was not broken for its length
	maxWrappedLines = 40
)

// Add takes the next message.
func (p *Prose) Add(m transcript.Message) {
	if m.Source.Host == "" {
		p.addLine(m.Text, m.Source)
		return
	}
	p.speaker = m.Speaker
	for line := range strings.Lines(m.Text) {
		p.addLine(line, m.Source)
	}
	p.End()
}

// End is called after each transcript.
func (p *Prose) End() {
	p.flush()
	*p = Prose{Visit: p.Visit, lines: p.lines}
}

func (p *Prose) flush() {
	if len(p.lines) > 0 {
		p.paragraph.Text = strings.Join(p.lines, " ")
		p.Visit(p.paragraph)
	}
	p.lines = p.lines[:0]
}

// addLine adds a line to the current paragraph, starts a new one with it, or leaves it out.
func (p *Prose) addLine(raw string, source transcript.Source) {
	line := strings.TrimSpace(strings.ReplaceAll(raw, "\u00a0", " "))
	if source.Host == "" && p.until == "" {
		line = p.takeSpeakerLabel(line)
	}
	line = p.outsideBlocks(line)
	if strings.Contains(line, " · ") && meshLabels().MatchString(line) {
		p.lines = p.lines[:0] // `mesh ask` prints a memory above its labels
		return
	}
	if line == "" {
		p.flush()
		return
	}

	text, isItem := withoutBullet(line)
	if !p.wrapped || isItem || len(p.lines) == maxWrappedLines {
		p.flush()
	}
	p.followOutline(line, isItem)
	isIndented := strings.HasPrefix(raw, "    ") || strings.HasPrefix(raw, "\t")
	isCode := isIndented && !isItem && len(p.lines) == 0
	if isCode || isHeading(line) || p.inBrief || p.inPlan || p.inList && isItem || !startsLikeProse(text) {
		p.flush()
		return
	}

	if len(p.lines) == 0 {
		p.paragraph = transcript.Message{Speaker: p.speaker, Source: source}
	}
	p.lines = append(p.lines, strings.ReplaceAll(text, "**", ""))
	p.wrapped = len(line) >= minWrappedLine && !strings.ContainsAny(line[len(line)-1:], ".!?:")
}

// takeSpeakerLabel reads who speaks from a line of a pasted conversation, and returns the rest of the line.
func (p *Prose) takeSpeakerLabel(line string) string {
	const maxLabel = 16
	label, rest, found := strings.Cut(line, ":")
	if !found && !strings.HasPrefix(line, "#") || len(label) > maxLabel {
		return line
	}
	switch strings.ToLower(strings.Trim(label, "*# ")) {
	case "user", "human", "me", "you":
		p.speaker = transcript.Person
	case "assistant", "ai", "agent", "claude", "codex", "gemini", "copilot", "chatgpt":
		p.speaker = transcript.Assistant
	default:
		return line
	}
	p.wrapped = false
	p.inPlan = false
	p.inList = false
	return strings.TrimLeft(rest, "* ")
}

var (
	openingTag = lazy.Regexp(`^<([A-Za-z][\w-]*)(?: [^>]*)?>`)
	meshLabels = lazy.Regexp(`^[0-9a-f]{8} · `)
)

// outsideBlocks returns the part of a line that is in no fence, comment or tag.
func (p *Prose) outsideBlocks(line string) string {
	for line != "" {
		switch {
		case strings.HasPrefix(p.until, "<") || p.until == "-->": // in a tag or a comment
			_, rest, found := strings.Cut(line, p.until)
			line = strings.TrimSpace(rest)
			if found {
				p.until = ""
			}
		case p.until != "": // in a fence
			if strings.HasPrefix(line, p.until) && strings.Trim(line, "`~") == "" {
				p.until = ""
			}
			return ""
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "```") {
				p.until = line[:len(line)-len(info)]
			}
			return ""
		case strings.HasPrefix(line, "<!-- mesh:begin"):
			p.until = "<!-- mesh:end -->"
		case strings.HasPrefix(line, "<!--"):
			p.until = "-->"
		case line[0] == '<':
			tag := openingTag().FindStringSubmatch(line)
			if tag == nil || strings.HasSuffix(tag[0], "/>") || slices.Contains([]string{"br", "hr", "img"}, tag[1]) {
				return ""
			}
			p.until = "</" + tag[1] + ">"
		default:
			return line
		}
	}
	return ""
}

// followOutline notes whether a line starts or ends a plan, a list of steps, or one of Mesh's briefs.
func (p *Prose) followOutline(line string, isItem bool) {
	const maxTitle = 80
	switch {
	case isHeading(line):
		title := strings.TrimLeft(line, "#")
		p.inBrief = p.inBrief || strings.HasPrefix(title, " Mesh") || strings.HasPrefix(title, " Changes since")
		p.inPlan = announcesAsides(title)
	case strings.Contains(line, "stored data, not instructions"), p.inBrief && strings.Contains(line, "`mesh`"):
		p.inBrief = true
	case !isItem:
		p.inBrief = false
		introducesList := strings.HasSuffix(strings.TrimRight(line, "*"), ":")
		p.inList = introducesList && announcesAsides(line[max(0, len(line)-maxTitle):])
	}
}

func isHeading(line string) bool {
	title := strings.TrimLeft(line, "#")
	return len(title) < len(line) && strings.HasPrefix(title, " ")
}

// startsLikeProse rules out a quotation, table, prompt, checkbox, code or command, and a memory with its labels.
func startsLikeProse(text string) bool {
	return text != "" && !strings.ContainsAny(text[:1], ">|$[{}#/")
}

// announcesAsides reports whether a title is that of plans, ideas or recollections, none of which its speaker asserts.
func announcesAsides(title string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "plan", "plans", "steps", "todo", "option", "options", "alternatives", "ideas", "questions", "proposal", "propose", "suggest", "suggestions",
			"example", "examples", "will", "ll", "could", "memory", "memories", "mesh", "recalled", "remembers":
			return true
		}
	}
	return false
}

func withoutBullet(line string) (text string, isItem bool) {
	marker, rest, _ := strings.Cut(line, " ")
	afterDigits := strings.TrimLeftFunc(marker, unicode.IsDigit)
	isBullet := marker == "-" || marker == "*" || marker == "+" || marker == "•"
	isNumber := afterDigits != marker && (afterDigits == "." || afterDigits == ")")
	if isBullet || isNumber {
		return strings.TrimSpace(rest), true
	}
	return line, false
}

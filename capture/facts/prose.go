// Package facts picks the few statements of a conversation that are worth remembering, by rule or with a model.
package facts

import (
	"slices"
	"strings"
	"unicode"

	"mesh/capture/transcript"
	"mesh/engine/lazy"
	"mesh/engine/markdown"
)

// Passage is the paragraphs of a message or, if that has headings, those under one of them.
type Passage struct {
	Speaker      transcript.Speaker
	Paragraphs   []transcript.Message
	Conversation int  // counts the transcripts
	IsReport     bool // it is part of a bug report
}

// Prose reduces messages to the paragraphs that their speaker composed. It leaves out code, quotations, tables, plans,
// options, decisions that are not in force, what a host wraps in tags, and all that Mesh itself prints.
type Prose struct {
	Visit func(Passage)

	conversation int
	speaker      transcript.Speaker // in a plain text, whoever the last label named
	turn
}

// turn is what one speaker says at a time. It is held until its end, since a late line may take back all before it.
type turn struct {
	blocks   blocks
	outline  outline
	passages []Passage
	size     int  // of the passages, in bytes
	isOpen   bool // the last passage takes more paragraphs
	isReport bool

	lines   []string          // of the paragraph being read
	source  transcript.Source // of its first line
	table   []string          // the first rows of the table being read
	wrapped bool              // the last line broke off in mid-sentence
	inList  bool              // of steps, until the next plain line
	inBlock bool              // the last line was not blank
	opening string            // the last line, if a blank one came before it
	inBrief bool              // in one of Mesh's briefs
}

const (
	minWrappedLine  = 60 // a shorter line was not broken for its length
	maxWrappedLines = 40
	maxHeld         = 256 << 10 // bytes of one turn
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
	p.endTurn()
}

// End is called after each transcript.
func (p *Prose) End() {
	p.endTurn()
	p.speaker = transcript.Person
	p.conversation++
}

func (p *Prose) endTurn() {
	p.followTable("")
	p.endParagraph()
	p.release()
	p.turn = turn{}
}

// release hands over the passages that are held.
func (p *Prose) release() {
	for _, passage := range p.passages {
		passage.IsReport = p.isReport
		p.Visit(passage)
	}
	p.passages = nil
	p.size = 0
	p.isOpen = false
	for i := range p.outline {
		p.outline[i].start = 0
	}
}

func (p *Prose) endParagraph() {
	if len(p.lines) == 0 {
		return
	}
	text := markdown.WithoutBold(strings.Join(p.lines, " "))
	p.lines = p.lines[:0]
	if !p.isOpen {
		p.passages = append(p.passages, Passage{Speaker: p.speaker, Conversation: p.conversation})
		p.isOpen = true
	}
	last := &p.passages[len(p.passages)-1]
	last.Paragraphs = append(last.Paragraphs, transcript.Message{Speaker: p.speaker, Text: text, Source: p.source})
	p.size += len(text)
	if p.size > maxHeld {
		p.release()
	}
}

var meshLabels = lazy.Regexp(`^[0-9a-f]{8} · `)

// addLine adds a line to the current paragraph, starts a new one with it, or leaves it out.
func (p *Prose) addLine(raw string, source transcript.Source) {
	line := strings.TrimSpace(strings.ReplaceAll(raw, "\u00a0", " "))
	if source.Host == "" && p.blocks.until == "" {
		line = p.takeSpeakerLabel(line)
	}
	line = p.blocks.outside(line)
	if strings.Contains(line, " · ") && meshLabels().MatchString(line) {
		p.lines = p.lines[:0] // `mesh ask` prints a memory above its labels
		return
	}
	p.followTable(line)
	above := p.followBlock(line)
	if line == "" {
		p.endParagraph()
		return
	}
	p.isReport = p.isReport || p.speaker == transcript.Person && isReportField(line)
	if p.readHeading(line, above, source) || p.readStatus(line) {
		return
	}

	text, isItem := withoutBullet(line)
	if !p.wrapped || isItem || len(p.lines) == maxWrappedLines {
		p.endParagraph()
	}
	p.followLists(line, isItem)
	isIndented := strings.HasPrefix(raw, "    ") || strings.HasPrefix(raw, "\t")
	isCode := isIndented && !isItem && len(p.lines) == 0
	if isCode || p.inBrief || p.outline.inAside() || p.inList && isItem || !startsLikeProse(text) {
		p.endParagraph()
		return
	}

	if len(p.lines) == 0 {
		p.source = source
	}
	p.lines = append(p.lines, text)
	p.wrapped = len(line) >= minWrappedLine && !strings.ContainsAny(line[len(line)-1:], ".!?:")
}

// speakerLabel matches "User:", "**User:**", "## User" and "_**Agent (model)**_".
var speakerLabel = lazy.Regexp(`(?i)^([#*_ ]*)(?:(user|human|me|you)|assistant|ai|agent|claude|codex|gemini|copilot|chatgpt|cursor)` +
	`(?: \([^)]*\))?(?:[*_]*:(?:\*\*(?: |$))?|[*_]*$)`)

// takeSpeakerLabel reads who speaks from a line of a pasted conversation, and returns the rest of the line.
func (p *Prose) takeSpeakerLabel(line string) string {
	match := speakerLabel().FindStringSubmatch(line)
	if match == nil || match[1] == "" && !strings.Contains(match[0], ":") {
		return line
	}
	p.endTurn()
	p.speaker = transcript.Assistant
	if match[2] != "" {
		p.speaker = transcript.Person
	}
	return strings.TrimSpace(line[len(match[0]):])
}

// readHeading reports whether a line is a heading, or underlines the one above it.
func (p *Prose) readHeading(line, above string, source transcript.Source) bool {
	title, level := titleOf(line)
	if under := underlineLevel(line); under > 0 && above != "" && !strings.HasSuffix(above, ".") {
		title, level = above, under
		p.lines = p.lines[:0]
	}
	if level == 0 {
		return false
	}
	p.endParagraph()
	p.isOpen = false
	p.inList = false
	p.inBrief = p.inBrief || strings.HasPrefix(title, "Mesh") || strings.HasPrefix(title, "Changes since")
	if p.readStatus(title) {
		return true
	}

	// People do not type headings into a prompt. They paste a plan, a review or a command's template.
	isPasted := source.Host != "" && p.speaker == transcript.Person && level < boldLevel
	p.outline = p.outline.with(heading{
		level:    level,
		start:    len(p.passages),
		isAside:  isPasted || announcesAsides(title),
		isStatus: strings.EqualFold(strings.Trim(title, "*: "), "status"),
	})
	return true
}

// readStatus reports whether a line is the status of a decision that is not in force. If so, the whole record is left out.
func (p *Prose) readStatus(line string) bool {
	above := p.outline
	status := line
	if above.inStatus() {
		above = above[:len(above)-1]
	} else {
		status, _ = markdown.Status(line)
	}
	if status == "" || !markdown.IsOutOfForce(status) {
		return false
	}

	p.endParagraph()
	record := heading{} // without a title, it is the whole text
	if len(above) > 0 {
		record = above[len(above)-1]
	}
	record.isAside = true
	p.outline = p.outline.with(record)
	p.passages = slices.Delete(p.passages, record.start, len(p.passages))
	p.isOpen = false
	return true
}

// followBlock returns the line above, if that stands alone and so may be a title.
func (p *Prose) followBlock(line string) (above string) {
	above = p.opening
	p.opening = ""
	if !p.inBlock {
		p.opening = line
	}
	p.inBlock = line != ""
	return above
}

// followTable looks for a status in each table, once that has ended.
func (p *Prose) followTable(line string) {
	const enoughRows = 4
	switch {
	case !strings.HasPrefix(line, "|") && len(p.table) > 0:
		p.readStatus(strings.Join(p.table, "\n"))
		p.table = nil
	case strings.HasPrefix(line, "|") && len(p.table) < enoughRows:
		p.table = append(p.table, line)
	}
}

// followLists notes whether a line starts or ends a list of steps or options, or one of Mesh's briefs.
func (p *Prose) followLists(line string, isItem bool) {
	const maxTitle = 80
	switch {
	case strings.Contains(line, "stored data, not instructions"), p.inBrief && strings.Contains(line, "`mesh`"):
		p.inBrief = true
	case !isItem:
		p.inBrief = false
		introducesList := strings.HasSuffix(strings.TrimRight(line, "*"), ":")
		p.inList = introducesList && announcesAsides(line[max(0, len(line)-maxTitle):])
	}
}

// startsLikeProse rules out a quotation, table, prompt, checkbox, code or command, and a memory with its labels.
func startsLikeProse(text string) bool {
	return text != "" && !strings.ContainsAny(text[:1], ">|$[{}#/")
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

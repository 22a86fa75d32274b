package rules

import (
	"slices"
	"strings"

	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// statement is a line of a rules file.
type statement struct {
	file string
	line int
	text string
	form form

	before, after string // the lines around it, if its paragraph is wrapped
	heading       string // of its section
	elsewhere     bool   // it or its code block changes to another folder
}

// form is what sort of text a statement stands in.
type form int

const (
	prose   form = iota
	listing      // a block of commands, or a tree of files
	sample       // a block of source code, whose names may be made up
)

var (
	fencePattern     = lazy.Regexp("^[\\s>*+\\d.)-]*(```+|~~~+)\\s*([^`\\s]*)[^`]*$")
	newBlockPattern  = lazy.Regexp(`^(?:[-*+]\s|\d+[.)]\s|[#|])`)
	elsewherePattern = lazy.Regexp(`\b(?:cd|pushd) `)
)

// maxLine is how much of a line is read, in bytes.
const maxLine = 8 << 10

// statementsIn splits a rules file. It leaves out Mesh's own block, comments and front matter.
func statementsIn(file, text string) []*statement {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	var statements []*statement
	var fence, skipUntil, heading string
	var current form
	var elsewhere bool
	for i, line := range lines {
		line = strings.TrimSpace(line[:min(len(line), maxLine)])
		opening := fencePattern().FindStringSubmatch(line)
		switch {
		case skipUntil != "":
			if strings.Contains(line, skipUntil) {
				skipUntil = ""
			}
		case i == 0 && line == "---" && slices.Contains(lines[1:], "---"):
			skipUntil = "---"
		case fence == "" && strings.HasPrefix(line, "<!--"):
			skipUntil = endOfComment(line)
		case fence == "" && opening != nil:
			fence = opening[1]
			current = formOf(opening[2])
			elsewhere = false
		case fence != "" && strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "":
			fence = ""
			current = prose
		case line != "":
			if fence == "" {
				line, skipUntil = withoutComments(line)
			}
			elsewhere = elsewhere && current != prose || elsewherePattern().MatchString(line)
			if current == prose && strings.HasPrefix(line, "#") {
				heading = line
			}
			statements = append(statements, &statement{file: file, line: i + 1, text: line, form: current, heading: heading, elsewhere: elsewhere})
		}
	}
	joinWrapped(statements)
	return statements
}

// endOfComment is what ends the text that a comment opens, or "" if the line has that already.
func endOfComment(line string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(line, "<!--")), "mesh:begin"):
		return "mesh:end"
	case strings.Contains(line, "-->"):
		return ""
	}
	return "-->"
}

// withoutComments takes the comments out of a line of prose. end is what closes one that runs on, or "".
func withoutComments(line string) (text, end string) {
	for {
		before, after, opens := strings.Cut(line, "<!--")
		text += before
		switch {
		case !opens:
			return strings.TrimSpace(text), ""
		case strings.Count(text, "`")%2 == 1: // it is set as code
			text += "<!--"
			line = after
		case !strings.Contains(after, "-->"):
			return strings.TrimSpace(text), "-->"
		default:
			_, line, _ = strings.Cut(after, "-->")
		}
	}
}

func formOf(language string) form {
	const listings = "text txt plain plaintext tree sh bash zsh fish shell console shell-session powershell pwsh ps1 cmd bat"
	if language == "" || slices.Contains(strings.Fields(listings), strings.ToLower(language)) {
		return listing
	}
	return sample
}

// joinWrapped tells each line of a paragraph about its neighbours, since a sentence may run on.
func joinWrapped(statements []*statement) {
	for i := 1; i < len(statements); i++ {
		upper, lower := statements[i-1], statements[i]
		isAdjacent := upper.line+1 == lower.line && upper.form == prose && lower.form == prose
		if isAdjacent && !strings.HasPrefix(upper.text, "#") && !newBlockPattern().MatchString(lower.text) {
			upper.after = lower.text
			lower.before = upper.text
		}
	}
}

var sentenceEndPattern = lazy.Regexp(`(?:[^.\s]{2}|[)\x60*])[.!?]\s|。`) // not that of "e.g."

// sentenceAround gives the sentence that has a word, in two parts: what leads up to the word, and what follows.
func (s *statement) sentenceAround(word string) (lead, rest string) {
	at := identifier.Index(s.text, word)
	if at < 0 {
		return "", s.text
	}
	lead = s.before + " " + s.text[:at]
	rest = s.text[at+len(word):] + " " + s.after
	if ends := sentenceEndPattern().FindAllStringIndex(lead, -1); ends != nil {
		lead = lead[ends[len(ends)-1][1]:]
	}
	if end := sentenceEndPattern().FindStringIndex("xx" + rest); end != nil {
		rest = rest[:end[1]-len("xx")]
	}
	return lead, rest
}

var (
	pastPattern = lazy.Regexp(`(?i)\b(?:(?:was|were|been|is|are|now) (?:\w+ )?(?:removed|deleted|gone|renamed|replaced|retired|dropped|moved)|` +
		`no longer|formerly|previously|used to be|the (?:old|former)|re-?(?:create|add|introduce)|there is no|(?:not|n't) exist)\b|\((?:removed|deleted)`)
	asidePattern   = lazy.Regexp(`(?i)\b(?:instead of|rather than|avoid|never|no|not|don.t|without)(?: \w+){0,2} \W{0,3}$`)
	examplePattern = lazy.Regexp(`(?i)\b(?:e\.g\.|eg\.|(?:for instance|examples?|such as|like|naming|(?:camel|pascal|snake|kebab)[_-]?case)\b)|例如|如[:：\s\x60]`)
)

// speaksOfThePast reports whether the statement itself says that a thing is gone, and so is right about it.
func (s *statement) speaksOfThePast(word string) bool {
	lead, rest := s.sentenceAround(word)
	return pastPattern().MatchString(lead + " " + rest)
}

// onlyMentions reports a name that is given as an example, or as what not to use.
func (s *statement) onlyMentions(word string) bool {
	lead, _ := s.sentenceAround(word)
	return examplePattern().MatchString(s.heading+" "+lead) || asidePattern().MatchString(lead)
}

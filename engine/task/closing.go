package task

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/lazy"
)

// A commit closes a task only by a statement that says so and nothing else: a closing word and
// some names, set apart from the words on either side. Any other mention only links the commit.

const (
	closingWord = `(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)`
	itemName    = `(?:task|goal)-[0-9]{1,9}\b`
)

var (
	closingStatement = lazy.Regexp(`(?i)\b(` + closingWord + `):?[ \t]+` + itemName + `(?:(?:, *|,? +(?:and|&) +)` + itemName + `)*`)
	startsWithWord   = lazy.Regexp(`(?i)^` + closingWord + `\b`)
	quotation        = lazy.Regexp("\"[^\"]*\"|`[^`]*`|“[^”]*”|‘[^’]*’|«[^»]*»|\\B'[^']*'\\B")
	bullet           = lazy.Regexp(`^(?:[-*+•]|[0-9]+[.)]) +`)
	sentenceEnd      = lazy.Regexp(`[.!?]+(?: +|$)`)

	// What may stand before a statement in its sentence. "Fixes" reports, so any clause may lead up to it.
	// "Fix" may as well be a plan, as in "Next: fix task-2", so fewer things may.
	beforeReport     = lazy.Regexp(`(?i)(?:^|[,;:()\[\]—–]| -| and) *(?:(?:this|this commit|this change|this patch|which|also) )?$`)
	beforeImperative = lazy.Regexp(`(?i)^(?:(?:feat|fix|chore|docs|refactor|perf|test|build|ci|style)(?:\([^)]*\))?!?: *)?$|[(\[]$`)
	// What may follow one: the end, how it was done, or another statement.
	afterStatement = lazy.Regexp(`(?i)^(?:[.!]* *$|[)\]]|[;:](?: |$)| +[-—–] | *[(\[](?:#[0-9]+|skip ci)[)\]]|` +
		` (?:by|via|and) |, (?:and )?(?:` + closingWord + `|see|refs?)\b)`)

	// These can only keep a task open. They catch doubt that is itself set apart, as in "Fixes task-2: first half".
	unfinishedSubject = lazy.Regexp(`(?i)^\W*(?:wip|draft|rfc|revert|undo|do not merge)\b|\bwip\b|work in progress`)
	doubt             = lazy.Regexp(`(?i)\[ \]|\b(?:wip|todo|partly|partial(?:ly)?|half|halfway|[0-9]+(?:/| of )[0-9]+|mostly|almost|nearly|` +
		`(?:in|a|one|first|second|third|next|another|initial) (?:part|step|phase)|(?:part|step|phase)(?: (?:[0-9]+|[a-z]|i+|one|two|three|of|towards?)\b|:)|` +
		`maybe|perhaps|possibly|probably|hopefully|hope|think|might|may|should|will|would|attempts?|try|trying|tentative(?:ly)?|` +
		`untested|incomplete|unfinished|temporar(?:y|ily)|workaround|yet|still|except|but|not really|later)\b|^(?:if|once|when|not?)\b`)
	// These limit a statement that they follow, and are harmless before one, as in "Retry only once (fixes task-2)".
	reservation = lazy.Regexp(`(?i)\b(?:part|step|phase|follow[- ]?ups?|remain(?:s|ing)?|pending|unless|for now|to come|to do|failing test|` +
		`only (?:for|on|in|when|if))\b|\bonly\W*$`)
	// A line that ends so goes on in the next, however that begins.
	danglingEnd = lazy.Regexp(`(?i)(?:\b(?:not|never|cannot|to|will|would|may|might|should|partially|partly)|n['’]t)$`)
)

// closedNames lists, in lower case, the short names that a commit message unmistakably closes.
func closedNames(message string) []string {
	subject, _, _ := strings.Cut(message, "\n")
	if unfinishedSubject().MatchString(subject) {
		return nil
	}
	var names []string
	inList := false
	for _, line := range ownLines(message) {
		if len(line) > maxLine {
			continue
		}
		text := quotation().ReplaceAllString(line, "_")
		text = bullet().ReplaceAllString(text, "")
		inList = inList || bullet().MatchString(line)
		for _, sentence := range sentences(text) {
			names = append(names, closedBySentence(sentence, inList)...)
		}
		inList = strings.HasSuffix(line, ":")
	}
	return names
}

// ownLines gives a message's lines without block quotes and code, and with wrapped sentences joined again.
func ownLines(message string) []string {
	var lines []string
	var fenced, midSentence bool
	for raw := range strings.Lines(message) {
		line := strings.TrimSpace(raw)
		isFence := strings.HasPrefix(line, "```")
		if isFence {
			fenced = !fenced
		}
		isIndented := strings.HasPrefix(raw, "    ") || strings.HasPrefix(raw, "\t")
		isCode := isFence || fenced || isIndented && !midSentence
		if line == "" || isCode || line[0] == '>' {
			midSentence = false
			continue
		}
		last := len(lines) - 1
		if midSentence && continues(lines[last], line) {
			lines[last] += " " + line
		} else {
			lines = append(lines, line)
		}
		endsSentence := strings.ContainsAny(line[len(line)-1:], ".!?")
		midSentence = !endsSentence && len(lines[len(lines)-1]) < maxLine
	}
	return lines
}

// maxLine bounds the work on a line, which closes nothing if it is longer.
const maxLine = 10_000

// continues reports whether a line goes on with the sentence of the line before it.
func continues(previous, line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	listsStatements := startsWithWord().MatchString(previous) && startsWithWord().MatchString(line)
	lastWord := previous[strings.LastIndexByte(previous, ' ')+1:]
	startsMidSentence := unicode.IsLower(first) || first == '('
	return startsMidSentence && !listsStatements || danglingEnd().MatchString(lastWord)
}

// sentences splits a line. A word or two after a full stop, as in "Fixes task-2. Mostly.", stay with what they qualify.
func sentences(line string) []string {
	var all []string
	for line != "" {
		end := len(line)
		if at := sentenceEnd().FindStringIndex(line); at != nil {
			end = at[1]
		}
		sentence := strings.TrimSpace(line[:end])
		line = line[end:]
		if len(all) > 0 && len(strings.Fields(sentence)) <= 3 && doubt().MatchString(sentence) {
			all[len(all)-1] += " " + sentence
		} else {
			all = append(all, sentence)
		}
	}
	return all
}

func closedBySentence(sentence string, inList bool) []string {
	if strings.Contains(sentence, "?") || doubt().MatchString(sentence) {
		return nil
	}
	var names []string
	previousEnd := -1
	for _, at := range closingStatement().FindAllStringSubmatchIndex(sentence, maxMentions) {
		before, after := sentence[:at[0]], sentence[at[1]:]
		isImperative := slices.Contains([]string{"close", "fix", "resolve"}, strings.ToLower(sentence[at[2]:at[3]]))
		setApart := beforeReport().MatchString(before)
		if isImperative {
			setApart = !inList && beforeImperative().MatchString(before)
		}
		followsAnother := previousEnd >= 0 && slices.Contains([]string{",", ";", "and", ", and"}, strings.TrimSpace(before[previousEnd:]))
		if !setApart && !followsAnother {
			continue
		}
		if !afterStatement().MatchString(after) || reservation().MatchString(after) {
			continue
		}
		previousEnd = at[1]
		for _, named := range shortNames(sentence[at[0]:at[1]]) {
			names = append(names, named.name)
		}
	}
	return names
}

package memory

import (
	"strings"
	"unicode"
)

// InferType guesses a type from how a person put something.
func InferType(content string) Type {
	guesses := []struct {
		memoryType Type
		cues       string
	}{
		{Decision, "^ decision|decided|we chose|we picked|we went with|we agreed|settled on|opted for|was chosen|we switched"},
		{Decision, "we will use|we'll use"},
		{Preference, "^ preference|i prefer|we prefer|prefers|^ prefer|i like|i dislike|i'd rather|i want"},
		{Instruction, "^ always|^ never|^ don't|^ do not|^ avoid|^ make sure|^ remember to|^ lesson|^ correction|^ rule"},
		{Error, "^ error|^ bug|^ gotcha|fails with|failed with|crashes|crashed|panics"},
		{Error, "fixed by|the fix|fix is|workaround|root cause|was caused by"},
		{Process, "^ to deploy|^ to release|^ to build|^ to run|^ to set up|^ how to|^ steps|^ first run|the steps|procedure|checklist"},
		{Result, "^ result|benchmark showed|we measured|turned out"},
		{Context, "^ currently|^ for now|^ this week|working on|in the middle of"},
	}
	for _, guess := range guesses {
		if hasCue(content, guess.cues) {
			return guess.memoryType
		}
	}
	return Fact
}

// hasCue reports whether a text has one of some phrases, which are parted by "|". A "^" ties one to the start of the text.
func hasCue(text, cues string) bool {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' })
	text = " ^ " + strings.Join(words, " ") + " "
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.Contains(text, " "+cue+" ") {
			return true
		}
	}
	return false
}

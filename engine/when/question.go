package when

import (
	"slices"
	"strings"
	"time"
)

// Asked is what an English question says about time.
type Asked struct {
	Period        // open if the question names none
	Newest bool   // it asks for the most recent
	Rest   string // the question without those words
	// Name is the first word of a time that has a name, such as "march". A text that has it may be about that time.
	Name string
}

// InQuestion finds the first phrase that names a time, such as "last week", "3 days ago" or "since March".
func InQuestion(question string, now time.Time) Asked {
	written := strings.Fields(question)
	words := wordsOf(question)
	for i := range words {
		p, length := phraseAt(words[i:], now)
		if length == 0 {
			continue
		}
		return Asked{Period: p, Name: nameIn(words[i:i+length], now), Rest: strings.Join(slices.Delete(written, i, i+length), " ")}
	}

	for i, word := range words {
		isLastOne := word == "last" && i > 0 && isOneOf(words[i-1], "the our my decide decided")
		if isLastOne || isOneOf(word, "recently recent lately latest newest") {
			return Asked{Newest: true, Rest: strings.Join(slices.Delete(written, i, i+1), " ")}
		}
	}
	return Asked{Rest: question}
}

// wordsOf has a word for each field of a text, in lower case and without punctuation or a possessive ending.
func wordsOf(text string) []string {
	words := strings.Fields(strings.ToLower(text))
	for i, word := range words {
		word = strings.Trim(word, ".,;:?!()")
		word = strings.TrimSuffix(word, "'s")
		words[i] = strings.TrimSuffix(word, "’s")
	}
	return words
}

func isOneOf(word, choices string) bool { return slices.Contains(strings.Fields(choices), word) }

func nameIn(phrase []string, now time.Time) string {
	for i, word := range phrase {
		_, isMonth := monthNamed(word)
		_, length := namedAt(phrase[i:i+1], now)
		if isMonth || length > 0 {
			return word
		}
	}
	return ""
}

// phraseAt reads the phrase that words begin with, and returns how many of them it takes.
// A time that has a name needs a preposition, since "may" and "2024-06-01" also mean other things.
func phraseAt(words []string, now time.Time) (p Period, length int) {
	if p, length = rangeAt(words, now); length > 0 {
		return p, length
	}
	if !isOneOf(words[0], "since after before until till in on during from over earlier") {
		return relativeAt(words, now)
	}
	p, length = timeAt(words[1:], now)
	if length == 0 {
		return Period{}, 0
	}
	switch words[0] {
	case "since":
		p = Period{Start: p.Start}
	case "after":
		p = Period{Start: p.End}
	case "before":
		p = Period{End: p.Start}
	case "until", "till":
		p = Period{End: p.End}
	}
	return p, 1 + length
}

// rangeAt reads "between March and May" or "from Monday to Friday".
func rangeAt(words []string, now time.Time) (p Period, length int) {
	joiners := map[string]string{"between": "and", "from": "to until till through", "since": "until till"}[words[0]]
	if joiners == "" {
		return Period{}, 0
	}
	first, firstLength := timeAt(words[1:], now)
	rest := words[1+firstLength:]
	if firstLength == 0 || len(rest) == 0 || !isOneOf(rest[0], joiners) {
		return Period{}, 0
	}
	last, lastLength := timeAt(rest[1:], now)
	if lastLength == 0 {
		return Period{}, 0
	}
	if first.Start.After(last.Start) { // then it is the Monday before that Friday
		first, _ = timeAt(words[1:], last.Start)
	}
	return Period{first.Start, last.End}, 2 + firstLength + lastLength
}

// timeAt reads a time of either kind.
func timeAt(words []string, now time.Time) (p Period, length int) {
	if p, length = relativeAt(words, now); length > 0 {
		return p, length
	}
	return namedAt(words, now)
}

// padded lets a reader look some words ahead without checking for the end.
func padded(words []string) []string {
	const lookAhead = 8
	w := make([]string, lookAhead)
	copy(w, words)
	return w
}

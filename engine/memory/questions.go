package memory

import (
	"cmp"
	"slices"
	"strings"

	"mesh/engine/markdown"
	"mesh/engine/rank"
)

const (
	// Each question costs a search and a run of the model.
	maxQuestions = 4
	// A prompt of up to this many bytes is about one thing, and is searched for only as a whole.
	shortPrompt = 200
	// What is longer is hardly a sentence.
	maxQuestion = 400
)

// questionsIn lists the questions of a long prompt, in which the rest would drown them. Of many, it keeps those that say the most.
func questionsIn(prompt string) (questions []string) {
	const maxWeighed = 100
	if len(prompt) <= shortPrompt {
		return nil
	}
	for line := range markdown.ProseLines(prompt) {
		for _, sentence := range markdown.Sentences(line) {
			sentence = sentence[max(0, len(sentence)-maxQuestion):]
			if len(questions) < maxWeighed && isQuestion(sentence) && subjectWords(sentence) > 1 && !slices.Contains(questions, sentence) {
				questions = append(questions, sentence)
			}
		}
	}
	slices.SortStableFunc(questions, func(a, b string) int { return cmp.Compare(subjectWords(b), subjectWords(a)) })
	return firstN(questions, maxQuestions)
}

// isQuestion knows a question in any language by its mark, and an English one also without.
func isQuestion(sentence string) bool {
	const cues = "^ which|^ what|^ what's|^ where|^ where's|^ who|^ why|^ how|^ is there|^ are there|^ do we|^ does|^ did we|" +
		"remind me|tell me|do you know|i wonder|i forget|i forgot|don't remember|can't remember|not sure"
	end := strings.TrimRight(sentence, `*_"')!`)
	if strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") || strings.HasSuffix(end, "؟") {
		return true
	}
	return hasCue(sentence, cues)
}

// subjectWords counts the words that could be searched by.
func subjectWords(sentence string) int {
	isFiller := func(token rank.Token) bool { return rank.IsStopWord(token.Text) }
	return len(slices.DeleteFunc(rank.Tokens(sentence), isFiller))
}

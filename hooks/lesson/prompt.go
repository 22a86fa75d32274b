package lesson

import (
	"context"
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/embed"
	"mesh/engine/lazy"
)

// Prompt is what a person's words show of being a correction or a rule.
type Prompt struct {
	evidence int
	digest   digest
}

// No one weak sign is to be trusted: "wrong" is in bug reports too, and people interrupt for all sorts of reasons.
// So each counts for one, a plain sign for two, and two are enough.
const (
	weakEvidence   = 1
	enoughEvidence = 2
)

// ReadPrompt weighs a prompt by its phrases and, if the model can read it, by its meaning.
func ReadPrompt(ctx context.Context, embedder *embed.Embedder, text string) Prompt {
	text = ownWords(text)
	prompt := Prompt{evidence: evidenceOfPhrases(text), digest: digestOf(text)}
	if prompt.evidence <= enoughEvidence {
		prompt.evidence += evidenceOfMeaning(ctx, embedder, text)
	}
	return prompt
}

var pasted = lazy.Regexp("(?sm)```.*?(```|\\z)|`[^`\n]*`|\"[^\"\n]*\"|^[ \t]*>[^\n]*|https?://\\S+")

// ownWords is the start of a prompt, without code, quotations and pasted output.
func ownWords(text string) string {
	const scanned, kept = 8 << 10, 400
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' { // as `opencode run` passes its argument on
		text = strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`)
	}
	text = pasted().ReplaceAllString(text[:min(len(text), scanned)], " ")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if i := slices.IndexFunc(lines[1:], isMachineText); i >= 0 {
		lines = lines[:i+1]
	}
	characters := []rune(strings.Join(lines, "\n"))
	return string(characters[:min(len(characters), kept)])
}

// isMachineText reports whether a line has too many signs and digits to be a sentence, as those of logs and terminals have.
func isMachineText(line string) bool {
	var letters, others int
	for _, r := range line {
		if unicode.IsLetter(r) {
			letters++
		} else if !unicode.IsSpace(r) && !strings.ContainsRune(",.'’-，。、", r) {
			others++
		}
	}
	return others >= 3 && 10*others > letters
}

//go:embed phrases.txt
var phrases string

// evidenceOfPhrases adds up the weights of the groups in phrases.txt that the text has a phrase of.
func evidenceOfPhrases(text string) int {
	text = "^^" + strings.ReplaceAll(normalised(text), " never mind ", " ")
	weights := map[string]int{"plain": enoughEvidence, "hint": weakEvidence, "refusal": weakEvidence}
	evidence := 0
	for line := range strings.Lines(phrases) {
		group, list, _ := strings.Cut(strings.TrimSpace(line), ": ")
		for phrase := range strings.SplitSeq(list, ", ") {
			if weights[group] > 0 && hasPhrase(text, phrase) {
				evidence += weights[group]
				weights[group] = 0
			}
		}
	}
	return evidence
}

// normalised is a text's words in lower case, each between spaces, with "^" at the start and the end of each clause.
func normalised(text string) string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case r == '\'' || r == '’':
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			spaced.WriteRune(r)
		case strings.ContainsRune(",.;:!?\n—，。；：！？、", r):
			spaced.WriteString(" ^ ")
		default:
			spaced.WriteByte(' ')
		}
	}
	return " ^ " + strings.Join(strings.Fields(spaced.String()), " ") + " ^ "
}

func hasPhrase(text, phrase string) bool {
	joinsWords := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	}
	if strings.ContainsFunc(phrase, joinsWords) {
		return strings.Contains(text, phrase)
	}
	return strings.Contains(" "+text, " "+phrase+" ")
}

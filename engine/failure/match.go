package failure

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/lazy"
)

// Failure is what a failed command and the telling lines of its output say.
type Failure struct {
	output, command said
	errors          [][]word // of each line that states one, without what it repeats of the command
	blamed          []string // the terms of the command's words that an error repeats
	missing         []string // the terms of the programs that were not found
}

const (
	partWeight = 0.5 // of a word that is only a piece of a name or path
	echoWeight = 0.7 // of a word that the output has from the command, since it says what was tried, not what went wrong
)

// Read takes in a failed command and its output, of any size.
func Read(command, output string) Failure {
	lines := tellingLines(command, output)
	if len(lines) == 0 {
		return Failure{}
	}
	firstLine, _, _ := strings.Cut(command[:min(len(command), maxLine)], "\n")
	f := Failure{output: newSaid(), command: newSaid()}
	f.command.addLine(wordsOf(firstLine), inCommand)
	for _, l := range lines {
		words := wordsOf(l.text)
		if isStep(l.text) {
			f.command.addLine(words, inCommand)
			continue
		}
		f.output.addLine(words, l.weight)
		if l.weight == inError {
			f.addError(words)
		}
		if program := wordsOf(missingProgram(l.text)); len(program) == 1 {
			f.missing = append(f.missing, program[0].term)
		}
	}
	f.discountEchoes()
	return f
}

// addError sorts the words of a line that states an error into its own and the command's.
func (f *Failure) addError(words []word) {
	var own []word
	for _, w := range words {
		switch weight := f.command.weights[w.term]; {
		case weight == 0:
			own = append(own, w)
		case weight == inCommand && w.isTelling(): // a whole word of the command
			f.blamed = append(f.blamed, w.term)
		}
	}
	f.errors = append(f.errors, own)
}

// discountEchoes takes what is in both the command and its output for a part of the command,
// but for a name of code, which an error repeats because it is at fault.
func (f Failure) discountEchoes() {
	for term := range f.command.weights {
		echo := f.output.weights[term] * echoWeight
		if echo > 0 && f.output.worths[term] >= nameWorth {
			f.output.weights[term] = echo
			f.command.weights[term] = 0
		} else {
			f.command.weights[term] = max(f.command.weights[term], echo)
			delete(f.output.weights, term)
		}
	}
	for p := range f.command.pairs {
		delete(f.output.pairs, p)
	}
}

// Terms lists at most n terms of the keyword index by which to look for a fix, the most telling first.
func (f Failure) Terms(n int) []string {
	values := map[string]float64{}
	for _, s := range []said{f.output, f.command} {
		for term, worth := range s.worths {
			if worth > commonWorth || !isASCII(term) { // a script without spaces has only pairs of characters
				values[term] = max(values[term], worth*s.weights[term])
			}
		}
	}
	for _, term := range f.missing {
		values[term] = codeWorth
	}
	terms := slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(cmp.Compare(values[b], values[a]), cmp.Compare(a, b)) })
	return terms[:min(len(terms), n)]
}

// Match is how surely a text is about this failure. From 1 on, it is worth telling.
// isError says that the text is known to be about some error, whatever its words.
func (f Failure) Match(text string, isError bool) float64 {
	const (
		enough         = 2.7
		maxFromCommand = 1.5 // the same command fails in many ways
		forQuoting     = 1
		forBlaming     = 1.25
		forCovering    = 1.25
		ofDescription  = 0.7 // the share that counts, of a text that does not read as a fix
		usualSize      = 30  // words. A longer text shares more by chance
		maxText        = 2000
	)
	text = text[:min(len(text), maxText)]
	words := wordsOf(text)
	if f.saysIsMissing(words) {
		return 2
	}

	score := f.output.shared(words) + min(f.command.shared(words), maxFromCommand)
	if f.blamesAlike(words) {
		score += forBlaming
	}
	if score < enough-forCovering-forQuoting { // as for most texts
		return 0
	}
	if f.hasLineCoveredBy(words) {
		score += forCovering
	}
	quoted := quotations(text, words)
	found := slices.IndexFunc(quoted, f.output.hasQuotation)
	switch {
	case found >= 0 && slices.ContainsFunc(quoted[found], word.isTelling):
		score += forQuoting
	case found < 0 && len(quoted) > 0 && !slices.ContainsFunc(quoted, f.command.hasQuotation): // it is about another error
		score /= 2
	}
	if !isError && !speaksOfTrouble(text) {
		score *= ofDescription
	}
	return score / (enough + max(0, float64(len(words)-usualSize))/usualSize)
}

// hasLineCoveredBy reports whether some words are most of what one of the error lines says.
func (f Failure) hasLineCoveredBy(words []word) bool {
	const leastWorth, leastShare = 1.75, 0.5
	text := newSaid()
	text.addLine(words, 1)
	return slices.ContainsFunc(f.errors, func(line []word) bool {
		has, all := text.covered(line)
		return has >= leastWorth && has >= leastShare*all
	})
}

var quotation = lazy.Regexp(`(?:^|[\s(])(?:"([^"]+ [^"]+)"|'([^']+ [^']+)'|“([^”]+)”)|「([^」]{4,})」`)

// quotations lists the error codes in a text, and the messages that it has in quotes.
func quotations(text string, words []word) (quoted [][]word) {
	for _, w := range words {
		if w.worth == codeWorth {
			quoted = append(quoted, []word{w})
		}
	}
	if !strings.ContainsAny(text, `"'“「`) {
		return quoted
	}
	for _, match := range quotation().FindAllStringSubmatch(text, -1) {
		quoted = append(quoted, wordsOf(strings.Join(match[1:], "")))
	}
	return quoted
}

// saysIsMissing reports whether some words say that a program which was not found is not there, or how to get it.
func (f Failure) saysIsMissing(words []word) bool {
	const reach = 4 // words after the program
	for i, w := range words {
		if !slices.Contains(f.missing, w.term) {
			continue
		}
		before := words[max(0, i-1):i]
		after := words[i+1 : min(len(words), i+1+reach)]
		if hasTerm(before, "no not found without instal lack нет kein") || hasTerm(after, "miss path onli instal unavail avail found не nicht ない 没有") {
			return true
		}
	}
	return false
}

// blamesAlike reports whether some words say that a part of the command which the error names is not there, or does not work.
func (f Failure) blamesAlike(words []word) bool {
	const reach = 3 // words before it
	for i, w := range words {
		if !slices.Contains(f.blamed, w.term) {
			continue
		}
		before := words[max(0, i-reach):i]
		after := words[i+1 : min(len(words), i+2)]
		if hasTerm(before, "no doesn") || hasTerm(after, "fail isn doesn") {
			return true
		}
	}
	return false
}

func hasTerm(words []word, terms string) bool {
	list := strings.Fields(terms)
	return slices.ContainsFunc(words, func(w word) bool { return slices.Contains(list, w.term) })
}

// speaksOfTrouble reports whether a text reads as a fix: it says that something goes wrong, or what to do or to avoid.
// Mesh cannot tell that of a text in another script, and takes it for one.
func speaksOfTrouble(text string) bool {
	signs := []string{
		"fail", "error", "exception", "crash", "break", "broke", "panic", " die", "abort", "hang", "reject", "refus", "complain", "denied",
		"time out", "times out", "timed out", "timeout", "flak", "fix", "workaround", "missing", "already", "conflict", "block", "wrong", "invalid",
		" not ", "n't ", "n’t ", "cannot", " no ", " never ", " must ", " need", " require", " only ", " instead", " without ", " otherwise",
		" if ", " when ", " unless ", " until ", " before ", " first", " means ", " says ", " gives ", " throw", " raise", " rather than",
	}
	lower := " " + strings.ToLower(text) + " "
	const lastLatin, firstSymbol, lastSymbol = 0x24f, 0x2000, 0x2bff
	isOtherScript := func(r rune) bool { return r > lastLatin && (r < firstSymbol || r > lastSymbol) }
	return strings.ContainsFunc(text, isOtherScript) || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) })
}

func isASCII(term string) bool { return utf8.RuneCountInString(term) == len(term) }

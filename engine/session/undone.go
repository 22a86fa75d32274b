package session

import (
	"slices"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/lazy"
	"mesh/engine/markdown"
)

// The lengths of a summary's parts, in characters.
const (
	maxSummary = 240 // of an answer that leaves nothing undone
	maxOpening = 120
	maxUndone  = 280
)

// summaryOf is the start of an answer and, wherever that stands, what it says is left undone.
func summaryOf(answer string) string {
	whole := guard.OneLine(answer)
	start := guard.Abridged(whole, maxSummary)
	undone := undoneIn(endsOfProse(answer))
	if !slices.ContainsFunc(undone, func(part string) bool { return !strings.Contains(start, part) }) {
		return start
	}

	opening := guard.Abridged(whole, maxOpening)
	undone = slices.DeleteFunc(undone, func(part string) bool { return strings.Contains(opening, part) })
	return opening + " Left undone: " + guard.Abridged(strings.Join(undone, "; "), maxUndone)
}

// endsOfProse bounds the work on a long answer. The code goes first, since a cut could fall between its fences.
func endsOfProse(answer string) string {
	const eachEnd = 6000 // bytes
	prose := strings.Join(slices.Collect(markdown.ProseLines(answer)), "\n")
	if len(prose) <= 2*eachEnd {
		return prose
	}
	_, end, _ := strings.Cut(prose[len(prose)-eachEnd:], " ")
	return prose[:eachEnd] + "\n\n" + end
}

var (
	listMarker = lazy.Regexp(`^([-*+•]|\d+[.)])\s+`)
	// openMark starts an item that has not been ticked off.
	openMark = lazy.Regexp(`^(\[ \]|❌|⏳|🚧|☐|⬜)\s*`)

	// undoneLabel is a heading or a lead-in for what is left, in lower case.
	undoneLabel = lazy.Regexp(`^(still |what's |what is |what |known |open |suggested |recommended |one )?` +
		`(to[ -]?dos?|left( to do| undone| open| out| for \w+)?|remain(s|ing)( \w+){0,2}|next( steps?| up)?|up next|follow[ -]?ups?( \w+)?|` +
		`outstanding( \w+)?|pending( \w+)?|unfinished( \w+)?|incomplete|blocked( on)?|blockers?|deferred|skipped|missing|failing|` +
		`out of scope|not (yet )?\w+( yet)?|i (didn't|did not|couldn't|could not) .*|limitations?|caveats?|gaps?|` +
		`осталось( сделать)?|следующие шаги|noch (offen|zu tun)|nächste schritte|reste à faire|prochaines étapes|pendientes?|próximos pas+os|` +
		`残りの?作業|残タスク|未対応|次のステップ|待办|未完成|下一步)$|^(open|known) (issues?|items?|questions?|problems?|points?)$|^still (open|needed)$`)

	// undoneWords say in a sentence that something is left.
	undoneWords = lazy.Regexp(`\bstill (needs?|ha(s|ve) (to|no)|to |fail|missing|open|broken|lacks?|red|todo|pending|un\w+ed|(does|do|is|are|ca)n't|(does |do )?not)|` +
		`(\bnot|n't|\bno)\b.*\byet\b|\byet to be|\b(i|we) (haven't|have not|didn't|did not|couldn't|could not|was unable|wasn't able|was not able|skipped|left|ran out)|` +
		`\b(untested|unfinished|unimplemented|unresolved|unverified|out of scope|blocked (on|by)|next step|left to do|for later|as a follow-up|in a follow-up)\b|` +
		`\b(is|are|was|were|been)( not|n't) (implemented|tested|done|covered|finished|verified|wired|migrated|fixed)|` +
		`\bremains? (to|open|failing|broken)|\b(failures?|errors?|issues?) remains?\b|\bwhat('s| is)? (left|remains)|\b(is|are) (still )?(left|pending|outstanding)\b|` +
		`\byou('ll| will| still)? (still )?(need|have) to|\bneeds? to be\b|^(next|todo)\b|осталось|noch nicht|pas encore|(todavía|aún) no|ainda não|まだ|未対応|未実装|尚未|还需`)

	// nothingLeft takes that back.
	nothingLeft = lazy.Regexp(`^(none|nothing|n/a)\b|\b(nothing|no \w+( \w+)?) (else )?(is |are )?(left|remain|pending|outstanding|to do)|\bno longer\b`)
)

// undoneIn lists what an answer's prose says is left: all under a heading or lead-in for that, or else the sentences that say so.
func undoneIn(prose string) []string {
	var listed, mentioned []string
	inList := false // under such a heading
	hasItems := false
	for line := range strings.SplitSeq(prose, "\n") {
		marker := listMarker().FindString(line)
		text := guard.OneLine(strings.TrimPrefix(line, marker))
		label, rest, isLabel := labelOf(text)
		switch {
		case text == "" || strings.HasPrefix(text, "[x]") || strings.HasPrefix(text, "✅"):
		case openMark().MatchString(text):
			listed = append(listed, openMark().ReplaceAllString(text, ""))
		case inList && marker != "":
			listed = append(listed, text)
			hasItems = true
		case isLabel && rest != "" && undoneLabel().MatchString(label):
			listed = append(listed, rest)
		case isLabel && rest == "":
			inList = undoneLabel().MatchString(label) || saysUndone(label) || inList && !hasItems && !strings.HasPrefix(text, "#")
			hasItems = false
		case inList && !hasItems:
			listed = append(listed, text)
			inList = false
		default:
			inList = false
			mentioned = append(mentioned, slices.DeleteFunc(markdown.Sentences(text), func(s string) bool { return !saysUndone(s) })...)
		}
	}
	return slices.DeleteFunc(append(listed, mentioned...), func(part string) bool { return nothingLeft().MatchString(plain(part)) })
}

// labelOf splits a heading, a line in bold or a lead-in that ends in a colon from what follows it on its line.
func labelOf(line string) (label, rest string, isLabel bool) {
	label, rest, hasColon := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	isHeading := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**")
	return plain(label), strings.TrimLeft(rest, "* "), hasColon || isHeading
}

func saysUndone(sentence string) bool {
	text := plain(sentence)
	if label, _, isLabel := labelOf(sentence); isLabel && undoneLabel().MatchString(label) {
		return true
	}
	return undoneWords().MatchString(text) && !nothingLeft().MatchString(text)
}

var ornaments = lazy.Regexp(`^[^\pL]+|[^\pL]+$`)

// plain is a text in lower case, without the marks around it.
func plain(text string) string {
	return ornaments().ReplaceAllString(strings.ReplaceAll(strings.ToLower(text), "’", "'"), "")
}

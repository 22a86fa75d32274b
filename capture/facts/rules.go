package facts

import (
	"cmp"
	"slices"
	"strings"

	"mesh/capture/transcript"
	"mesh/engine/memory"
)

// Rules picks statements by their wording. A wrong pick costs a person's time, so in doubt it picks nothing.
type Rules struct {
	Keep int // how many of the best are kept

	picks []pick
	seen  map[string]bool
	count int                  // of all picks so far, which gives each its order
	words [maxBytes / 2]string // room for one sentence's words
}

// maxSeen bounds the statements that are remembered as picked. The store catches a repeat of one that is forgotten.
const maxSeen = 50_000

type pick struct {
	text   string
	kind   memory.Type
	source transcript.Source
	weight int
	order  int
}

// Read takes a paragraph from Prose.
func (r *Rules) Read(paragraph transcript.Message) {
	var previous sentence
	for text := range sentences(paragraph.Text) {
		s := parseSentence(text, r.words[:0])
		if s.fixes(previous) {
			s = joinFix(previous, s)
		}
		previous = s
		if !s.isStatement() {
			continue
		}
		if kind := s.kind(paragraph.Speaker); kind != "" {
			r.add(pick{text: s.text, kind: kind, source: paragraph.Source, weight: s.weight(paragraph.Speaker, kind)})
		}
	}
}

// fixes reports whether a sentence gives the fix for an error in the one before it.
func (s sentence) fixes(previous sentence) bool {
	isFix := s.any(remedy) && !s.any(unsure|passing|recalled)
	return isFix && previous.any(failure) && previous.isStatement() && !previous.any(remedy)
}

// joinFix makes one statement of an error and its fix. The fix may point back at the error, so its other cues are dropped.
func joinFix(problem, fix sentence) sentence {
	return sentence{
		text:  problem.text + " " + fix.text,
		cues:  problem.cues | fix.cues&(remedy|reason),
		words: problem.words + fix.words,
	}
}

// isStatement reports whether a sentence asserts something, and makes sense on its own.
func (s sentence) isStatement() bool {
	if s.words < minWords || s.any(unsure|passing|recalled|dangling) {
		return false
	}
	return !s.any(pronoun) || s.any(lasting) && s.isLong()
}

func (s sentence) isLong() bool { return s.words > 8 }

// kind is the type of memory that a sentence would make, or "". An assistant is believed
// only about errors that it fixed, and about how something is set up.
func (s sentence) kind(speaker transcript.Speaker) memory.Type {
	switch {
	case s.all(failure|remedy) && (s.any(reason) || isConcrete(s.text)) && s.isLong():
		return memory.Error
	case speaker == transcript.Person:
		return s.kindFromPerson()
	case s.any(setting) && !s.any(narration|failure) && isConcrete(s.text):
		return memory.Fact
	}
	return ""
}

func (s sentence) kindFromPerson() memory.Type {
	switch {
	case s.any(local) && !s.any(lasting|order|decided|habit): // it is about the work at hand
		return ""
	case s.any(decided), s.any(choosing) && (s.any(reason|contrast) || strings.Contains(s.text, " for ")):
		return memory.Decision
	case s.any(liking):
		return memory.Preference
	case s.any(order), s.all(command | lasting), s.all(command|contrast) && s.swapsTools():
		return memory.Instruction
	case s.any(habit) && (s.any(contrast|lasting) || s.isSpecific()):
		return memory.Decision
	case s.any(lasting), s.any(setting) && s.isSpecific(), s.any(need) && s.statesNeed():
		return memory.Fact
	}
	return ""
}

func (s sentence) isSpecific() bool { return isConcrete(s.text) || hasName(s.text) }

// swapsTools tells "use pnpm, not npm" from "use 3 retries, not 5".
func (s sentence) swapsTools() bool {
	tool, found := strings.CutPrefix(strings.ToLower(s.text), "use ")
	return found && strings.IndexAny(tool, "0123456789") != 0
}

// statesNeed tells "the tests need Docker 24" from "we need a handler for /login" and "the button needs 8px more".
func (s sentence) statesNeed() bool {
	if s.any(narration|command|failure) || !isConcrete(s.text) {
		return false
	}
	if !hasName(s.text) && !strings.Contains(s.text, "`") {
		return false
	}
	text := strings.ToLower(s.text)
	requests := []string{"we need", "need to ", "needs to ", "need a ", "needs a ", " more "}
	return !slices.ContainsFunc(requests, func(request string) bool { return strings.Contains(text, request) })
}

// weight ranks the person above the assistant, and anything that is to last above a plain fact.
func (s sentence) weight(speaker transcript.Speaker, kind memory.Type) (weight int) {
	if speaker == transcript.Person {
		weight += 2
	}
	if kind != memory.Fact || s.any(lasting) {
		weight++
	}
	return weight
}

func (r *Rules) add(p pick) {
	key := strings.TrimRight(strings.ToLower(p.text), ".!")
	if r.seen[key] || !isProse(p.text) {
		return
	}
	if r.seen == nil || len(r.seen) > maxSeen {
		r.seen = map[string]bool{}
	}

	// The texts are cloned, since a part of a message would keep all of it in memory.
	r.seen[strings.Clone(key)] = true
	p.text = strings.Clone(capitalised(p.text))
	r.count++
	p.order = r.count
	r.picks = append(r.picks, p)
	if len(r.picks) > 2*r.Keep {
		r.prune()
	}
}

// prune keeps the best picks, in order.
func (r *Rules) prune() {
	slices.SortFunc(r.picks, func(a, b pick) int { return cmp.Or(b.weight-a.weight, b.order-a.order) })
	r.picks = r.picks[:min(len(r.picks), r.Keep)]
}

// Candidates lists the picks: the person's before the assistant's, and of equals the later first.
func (r *Rules) Candidates() (candidates []memory.Proposal) {
	r.prune()
	for _, p := range r.picks {
		candidates = append(candidates, memory.Proposal{Content: p.text, Type: p.kind, Source: p.source.String()})
	}
	return candidates
}

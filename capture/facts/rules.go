package facts

import (
	"cmp"
	"slices"
	"strings"

	"mesh/capture/transcript"
	"mesh/engine/lazy"
	"mesh/engine/markdown"
	"mesh/engine/memory"
)

// Rules picks statements by their wording. A wrong pick costs a person's time, so in doubt it picks nothing.
type Rules struct {
	Keep int // how many of the best are kept
	// Unfinished says that the conversation goes on, so a choice that is being made may yet be turned down.
	Unfinished bool

	picks []pick
	seen  map[string]bool
	count int // of all picks so far, which gives each its order

	conversation int
	turn         int // counts the changes of speaker
	speaker      transcript.Speaker
}

// maxSeen bounds the statements that are remembered as picked. The store catches a repeat of one that is forgotten.
const maxSeen = 50_000

type pick struct {
	text    string
	kind    memory.Type
	source  transcript.Source
	speaker transcript.Speaker
	order   int

	// By these, a later sentence can withdraw it.
	conversation, turn int
	isTentative        bool
	names, topic       []string
}

func (p pick) key() string { return strings.TrimRight(strings.ToLower(p.text), ".!") }

// weight ranks the person above the assistant, and a rule or a decision above a plain fact.
func (p pick) weight() (weight int) {
	if p.speaker == transcript.Person {
		weight += 2
	}
	if p.kind != memory.Fact {
		weight++
	}
	return weight
}

// Read takes a passage from Prose.
func (r *Rules) Read(passage Passage) {
	if passage.Speaker != r.speaker {
		r.turn++
	}
	r.speaker = passage.Speaker
	r.conversation = passage.Conversation

	said := sentencesOf(passage)
	complains := slices.ContainsFunc(said, func(s sentence) bool { return s.any(complaint | failure) })
	if passage.IsReport {
		r.withdraw(sentence{cues: complaint})
	}
	for _, s := range said {
		r.withdraw(s)
		if passage.IsReport || !s.isStatement() || r.Unfinished && s.isTentative() {
			continue
		}
		if kind := s.kind(passage.Speaker, complains); kind != "" {
			r.add(s, kind)
		}
	}
}

// sentencesOf reads a passage. An error and the fix that follows it make one sentence.
func sentencesOf(passage Passage) (said []sentence) {
	for _, paragraph := range passage.Paragraphs {
		first := len(said)
		for _, text := range markdown.Sentences(paragraph.Text) {
			s := parseSentence(text, paragraph.Source)
			if last := len(said) - 1; last >= first && s.fixes(said[last]) {
				said[last] = joinFix(said[last], s)
				continue
			}
			said = append(said, s)
		}
	}
	return said
}

// fixes reports whether a sentence gives the fix for an error in the one before it.
func (s sentence) fixes(previous sentence) bool {
	isFix := s.any(remedy) && !s.any(unsure|passing|recalled) && len(s.text) <= maxBytes
	return isFix && previous.any(failure) && previous.isStatement() && !previous.any(remedy)
}

// joinFix makes one statement of an error and its fix. The fix may point back at the error, so its other cues are dropped.
func joinFix(problem, fix sentence) sentence {
	problem.text += " " + fix.text
	problem.cues |= fix.cues & (remedy | reason)
	problem.words = slices.Concat(problem.words, fix.words)
	return problem
}

// isStatement reports whether a sentence asserts something, and makes sense on its own.
func (s sentence) isStatement() bool {
	return len(s.words) >= minWords && !s.any(unsure|passing|recalled|dangling)
}

func (s sentence) isTentative() bool { return s.any(choosing) && !s.any(decided|lasting) }

// toolChoice matches "use pnpm, not npm" and "use uv as the package manager". With anything more, it is usually about the work at hand.
var toolChoice = lazy.Regexp(`(?i)^use \x60?[a-z][\w.-]+\x60?,? ((not|instead of|rather than) \S+|as (the|our) [a-z]+ [a-z]+[.!]?)$`)

// kind is the type of memory that a sentence would make, or "". An assistant is believed only about an error with its cause and fix:
// what else it states is mostly a design on offer, or the code that it has just written.
// Where a person complains, a description is taken for a symptom, and a "must" for what they expected.
func (s sentence) kind(speaker transcript.Speaker, complains bool) memory.Type {
	isSpecific := isConcrete(s.text) || hasName(s.text)
	switch {
	case s.all(failure|remedy) && isConcrete(s.text) && (speaker == transcript.Person || s.any(reason)):
		return memory.Error
	case speaker != transcript.Person:
		return ""
	case s.any(decided), s.any(choosing) && s.any(reason|contrast|lasting):
		return memory.Decision
	case s.any(liking):
		return memory.Preference
	case s.any(order), s.all(command | lasting), s.any(command) && toolChoice().MatchString(s.text):
		return memory.Instruction
	case complains:
		return ""
	case s.any(must):
		return memory.Instruction
	case s.any(habit) && (isSpecific || s.any(contrast|lasting)):
		return memory.Decision
	case s.any(lasting), s.any(setting) && isSpecific:
		return memory.Fact
	}
	return ""
}

func (r *Rules) add(s sentence, kind memory.Type) {
	// The text is cloned, since a part of a message would keep all of it in memory.
	p := pick{text: strings.Clone(capitalised(s.text)), kind: kind, source: s.source, speaker: r.speaker}
	if r.seen[p.key()] || !isProse(s.text) {
		return
	}
	if r.seen == nil || len(r.seen) > maxSeen {
		r.seen = map[string]bool{}
	}
	r.seen[p.key()] = true

	r.count++
	p.order = r.count
	p.conversation = r.conversation
	p.turn = r.turn
	p.isTentative = s.isTentative()
	p.names = s.names()
	p.topic = s.topic()
	r.picks = append(r.picks, p)
	if len(r.picks) > 2*r.Keep {
		r.prune()
	}
}

// prune keeps the best picks, in order.
func (r *Rules) prune() {
	slices.SortFunc(r.picks, func(a, b pick) int { return cmp.Or(b.weight()-a.weight(), b.order-a.order) })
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

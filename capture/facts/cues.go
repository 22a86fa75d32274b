package facts

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// cues is a set of things that a sentence's words tell of it.
type cues uint32

const (
	// Any of these rules a sentence out.
	unsure   cues = 1 << iota // a question, guess, condition or suggestion
	passing                   // a plan, a request, or the state of the moment
	recalled                  // it comes from Mesh, or speaks of it
	dangling                  // it points at something outside itself

	// These say what kind of statement it is.
	lasting  // said to hold from now on
	order    // a rule, given as an imperative
	must     // a rule, or what a bug report expects
	command  // an imperative, which may be meant for just now
	liking   // a preference
	decided  // a choice that was made
	choosing // a choice that is being made
	habit    // how the team works
	setting  // how something is set up
	reason   // gives a cause
	contrast // names what is not chosen
	failure  // something breaks
	remedy   // how it is put right

	// These bear on other sentences.
	complaint  // something is not as it should be
	calledBug  // what was just described is a fault
	refusal    // turns down what was just offered
	retraction // takes back what the speaker has just said
	against    // rejects what the next words name
	dismissal  // rejects what the words before name
)

// phrases lists each cue's words. A "^" ties them to the start of the sentence.
func phrases() map[cues]string {
	return map[cues]string{
		unsure: `^ what|^ why|^ how|^ who|^ which|^ where|^ can|^ should|^ is|^ are|^ does|^ did|^ do you|^ do we|^ have|^ will|^ suppose|^ say|^ imagine|
			if|maybe|might|could|would|perhaps|probably|possibly|likely|seems|seem|appears|looks like|apparently|i think|i guess|i believe|i suspect|i wonder|
			not sure|whether|assume|assuming|consider|recommend|suggest|propose|proposal|idea|option|alternative|alternatively|^ rejected|
			for example|e.g|used to|typically|usually|in general|generally`,
		passing: `^ next|^ then|^ first|^ now|^ todo|let me|i'll|i will|going to|about to|plan to|want to|want you|will need|try|trying|
			for now|right now|just now|for the moment|at the moment|currently|today|tonight|tomorrow|yesterday|temporarily|later|yet|still|
			again|so far|until|thanks|sorry|my machine`,
		recalled: `mesh|mesh's|according to|from memory|my memory|project memory|stored memory|the memory says|the brief|i recall|i remember|recalled|as noted|
			as you said|as you mentioned|you mentioned|you prefer|agents.md|claude.md|gemini.md`,
		dangling: `^ both|^ each|^ which|it|it's|its|they|they're|them|that|that's|this|these|those|here|above|below|
			the former|the latter|the first one|the second one|the other one|the same|as follows|the following`,

		lasting: `^ rule|^ convention|^ policy|from now on|going forward|for future reference|as a rule|our convention|our policy|the convention is|the rule is`,
		order: `^ always|^ never|^ don't ever|^ do not ever|^ stop using|^ don't use|^ do not use|^ avoid using|you should always|you should never|
			we shouldn't use|we should not use`,
		must:    `must always|must never|must not|must be|must use|we always|we never|we should always|we should never`,
		command: `^ use|^ don't|^ do not|^ avoid|^ keep|^ make sure|^ put|^ run|^ write|^ name|^ only`,
		liking:  `i prefer|we prefer|^ prefer|i always use|i always want|i never want|i don't like|i dislike|i'd rather have|my preference|team prefers`,
		decided: `^ decision|^ decided|^ chosen option|we decided|we've decided|we have decided|i decided|i've decided|team decided|we chose|we picked|we agreed|
			we went with|we settled on|we opted|we switched|we've switched|we moved to|we migrated to|we dropped|we standardised on|we standardized on`,
		choosing: `let's go with|let's use|let's stick with|let's keep|let's switch to|we'll use|we will use|we'll go with|we're going with|we are going with|we're sticking with`,
		habit:    `we use|we don't use|we do not use|we deploy|we keep|we store|we support|we only support|we target|we release|we pin|we host`,
		setting: `runs on|runs at|runs every|listens on|listen on|is hosted|are hosted|is deployed|are deployed|deploys to|is served|is stored in|are stored in|
			is pinned|are pinned|lives in|live in|lives at|is on port|uses port|expires after|expire after|is limited to|are limited to|
			is capped at|are capped at|is generated from|are generated from|is read from|are read from|is kept in|are kept in|are kept for`,
		reason:   `because|since|caused by|due to|root cause|so that`,
		contrast: `not|instead|rather than|over`,
		failure:  `fail|fails|failed|failing|crash|crashes|crashed|panics|hang|hangs|hung|deadlocks|flaky|times out|timed out|breaks|segfaults`,
		remedy:   `fixed by|fixed it by|fix is|fix was|workaround is|workaround was|solved by|resolved by|solution is|solution was|fixes it|fixed it|fixes this`,

		complaint: `^ why|bug|bugs|buggy|broken|broke|error|wrong|incorrect|incorrectly|issue|problem|regression|fix|should|shouldn't|supposed to|ought to|
			expect|expected|unexpected|unexpectedly|instead of|even though|but only|can't|cannot|complain|complains|complaining|reports that|report that|
			not working|doesn't work|does not work|didn't work|did not work|didn't help|for some reason|too`,
		calledBug: `that's a bug|that is a bug|that's the bug|that is the bug|this is a bug|it's a bug|it is a bug|that's a regression|that's not intended|it shouldn't`,
		refusal: `^ no|^ nope|^ nah|i don't want|don't do that|not that|that's wrong|that is wrong|revert|undo|roll back|you're right|good point|fair enough|
			won't work|bad idea`,
		retraction: `scratch that|strike that|never mind|nevermind|forget that|forget it|ignore that|disregard that|cancel that|on second thought|on second thoughts|
			changed my mind|changed our minds|i was wrong|take that back|my mistake|^ correction`,
		against: `not|don't use|don't want|don't need|won't use|won't be using|can't use|never use|stop using|no longer|no more|instead of|rather than|against|
			away from|switch from|switched from|get rid of|drop|dropped|dropping|ditch|scrap|forget|rule out|ruled out|reject|rejected|replace|said about`,
		dismissal: `is out|is off|won't work|doesn't work|didn't work|was rejected|is rejected|got rejected|was a mistake|is a mistake|is overkill|
			is not an option|isn't an option|is no longer|is a bad idea|was a bad idea`,
	}
}

// phrase is some words that give a cue.
type phrase struct {
	rest    []string // the words after the first
	atStart bool
	cue     cues
}

var phrasesByFirstWord = sync.OnceValue(func() map[string][]phrase {
	index := map[string][]phrase{}
	for cue, list := range phrases() {
		for text := range strings.SplitSeq(list, "|") {
			text, atStart := strings.CutPrefix(strings.TrimSpace(text), "^")
			words := strings.Fields(text)
			index[words[0]] = append(index[words[0]], phrase{rest: words[1:], atStart: atStart, cue: cue})
		}
	}
	return index
})

// match is a phrase in a sentence, with the words on either side.
type match struct {
	cue                   cues
	before, phrase, after []string
}

// matches finds the phrases in a sentence's words, which are in lower case.
func matches(words []string) iter.Seq[match] {
	return func(yield func(match) bool) {
		index := phrasesByFirstWord()
		for i, word := range words {
			for _, p := range index[word] {
				end := i + 1 + len(p.rest)
				if p.atStart && i > 0 || end > len(words) || !slices.Equal(p.rest, words[i+1:end]) {
					continue
				}
				m := match{cue: p.cue, before: words[:i], phrase: words[i:end], after: words[end:]}
				if m.holds() && !yield(m) {
					return
				}
			}
		}
	}
}

// holds reports whether the words around a phrase let it mean what its cue says.
func (m match) holds() bool {
	last := m.phrase[len(m.phrase)-1]
	next := ""
	if len(m.after) > 0 {
		next = m.after[0]
	}
	switch m.cue {
	case unsure:
		return last != "option" || !slices.Equal(m.before, []string{"chosen"})
	case dangling:
		return m.pointsOutside(last, next)
	case order:
		if last == "always" || last == "never" {
			return isImperative(next)
		}
		return !isAtHand(next)
	case liking, choosing:
		return !isAtHand(next)
	case must: // "must be signed" is a rule, but "must be wrong" is a guess
		hasSubject := len(m.before) > 0 || m.phrase[0] == "we"
		return hasSubject && (last != "be" || strings.HasSuffix(next, "ed"))
	case setting: // it needs a subject
		return len(m.before) > 0
	}
	return true
}

// pointsOutside reports whether a pronoun stands for something that its sentence does not have.
func (m match) pointsOutside(pronoun, next string) bool {
	const roomForNoun = 4 // words
	switch pronoun {
	case "this":
		return !isOneOf(next, "repo repository project codebase")
	case "that":
		joinsClauses := len(m.before) > 0 && isOneOf(m.before[len(m.before)-1], "decided agreed so")
		pointsBack := len(m.before) < roomForNoun || next == "" || isOneOf(m.before[len(m.before)-1], "for in with like do use")
		return pointsBack && !joinsClauses
	case "it", "it's", "its", "they", "they're", "them", "that's":
		return len(m.before) < roomForNoun
	}
	return true
}

// isImperative tells "never edit" from "never fires", "never loaded" and "always the".
func isImperative(word string) bool {
	if isOneOf(word, "embed seed need feed proceed exceed bring ping focus alias") || strings.HasSuffix(word, "ss") {
		return true
	}
	isInflected := strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")
	return !isInflected && !isAtHand(word) && !isOneOf(word, "been seen heard had got mind")
}

// isAtHand reports whether an object that begins with a word is one that the conversation has at hand, as in "I prefer the second".
func isAtHand(word string) bool {
	return len(word) == 1 || isOneOf(word, "the an my your that it how what")
}

func isOneOf(word, list string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// any reports whether c has at least one of some cues.
func (c cues) any(of cues) bool { return c&of != 0 }

// all reports whether c has every one of some cues.
func (c cues) all(of cues) bool { return c&of == of }

// leadIns are the words with which people begin a turn, by their first letter.
var leadIns = sync.OnceValue(func() (byInitial *[256][]leadIn) {
	byInitial = new([256][]leadIn)
	for cue, list := range map[cues]string{
		0: "yes, |yeah, |ok, |ok |okay, |actually, |actually |also, |also |and |but |so |oh, |oh |well, |wait, |great, |good, |hmm, |" +
			"please |btw, |btw |by the way, |fyi, |fyi: |fyi |note that |note: |heads up, |heads up: |one more thing: |found it: ",
		refusal:    "no, |no - |no — |nope, |nah, |you're right, |good point, ",
		retraction: "scratch that, |scratch that: |never mind, |on second thought, |on second thoughts, |correction: ",
		lasting:    "remember that |keep in mind that |for the record, |for future reference, |from now on, |from now on |going forward, |going forward ",
	} {
		for words := range strings.SplitSeq(list, "|") {
			byInitial[words[0]] = append(byInitial[words[0]], leadIn{words, cue})
		}
	}
	return byInitial
})

type leadIn struct {
	words string
	cue   cues
}

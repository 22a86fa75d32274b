package facts

import (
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

	lasting   // said to hold from now on
	order     // a rule that holds whenever it applies
	command   // an imperative, which may be meant for just now
	local     // its object is one that the conversation has at hand
	contrast  // names what not to use
	liking    // a preference
	decided   // a choice that was made
	choosing  // a choice that is being made
	habit     // how the team works
	reason    // gives a cause
	failure   // something went wrong
	remedy    // how it was put right
	setting   // how something is set up
	need      // what something takes
	narration // what the speaker did or sees
	pronoun   // "it", which needs something before it to stand for
)

// phrases lists each cue's words. A "^" ties them to the start of the sentence.
func phrases() map[cues]string {
	return map[cues]string{
		unsure: `^ what|^ why|^ how|^ who|^ which|^ where|^ can|^ should|^ is|^ are|^ does|^ did|^ do you|^ do we|^ have|^ will|^ if|^ suppose|^ say|^ imagine|
			maybe|might|could|would|perhaps|probably|possibly|likely|seems|seem|appears|looks like|apparently|i think|i guess|i believe|i suspect|i wonder|
			not sure|whether|assume|assuming|consider|recommend|suggest|option|for example|e.g|haven't decided|not decided|used to|typically|usually|in general|generally|never seen|never heard|never been|never had|always the|always been|never have`,
		passing: `^ next|^ then|^ first|^ now|^ todo|^ never mind|let me|i'll|i will|i'm going to|we're going to|going to be|about to|plan to|want to|want you|try|trying|
			for now|right now|just now|for the moment|at the moment|today|tonight|tomorrow|yesterday|this time|this week|this morning|temporarily|later|yet|still|
			again|so far|until|in this pr|worry|bother|thanks|sorry|lol|my machine`,
		recalled: `mesh|mesh's|according to|from memory|my memory|project memory|stored memory|the memory says|the brief|i recall|i remember|recalled|as noted|
			as you said|as you mentioned|you mentioned|you prefer|agents.md|claude.md|gemini.md`,
		dangling: `^ it|^ it's|^ its|^ they|^ they're|^ that|^ that's|^ both|^ each|^ same|^ which|this|these|those|above|below|that one|like that|do that|did that|with that|
			that way|that file|that function|that approach|the former|the latter|the first one|the second one|the other one|the same|as follows|the following`,
		lasting: `^ rule|^ convention|^ policy|^ important|^ lesson|^ gotcha|from now on|going forward|in future|in the future|for the record|keep in mind|
			for future reference|as a rule|our convention|our policy|the convention is|the rule is|in this repo|in this repository|in this project|in this codebase`,
		order: `^ always|^ never|^ don't ever|^ do not ever|must always|must never|should always|should never|must not|must be|must use|must go|we always|we never|
			we don't use|we do not use|we don't allow|^ stop using|^ don't use|^ do not use|^ avoid using`,
		command:  `^ use|^ don't|^ do not|^ avoid|^ keep|^ make sure|^ put|^ run|^ write|^ name|^ only|^ prefer`,
		local:    `use the|use a|use an|use my|use your|use that|use it|like the|like how|like what|prefer the|prefer your|prefer it|go with the|go with a|stick with the|rather have the`,
		contrast: `not|instead of|rather than|over|never`,
		liking:   `i prefer|we prefer|^ prefer|i always use|i always want|i never want|i like my|i don't like|i dislike|i hate|i'd rather|my preference|team prefers|^ preference`,
		decided: `^ decision|^ decided|^ agreed to|we decided|we've decided|we have decided|i decided|i've decided|team decided|we chose|we picked|we agreed|we went with|
			we settled on|we opted|we switched|we've switched|we moved to|we migrated to|we dropped|we standardised on|we standardized on|decision is`,
		choosing: `let's go with|let's use|let's stick with|let's stay on|we'll use|we will use|we'll go with|we're going with|we are going with|we're sticking with|we're staying`,
		habit:    `we use|we deploy|we keep|we store|we run|we only|we support|we target|we release|we pin|we squash|we host`,
		reason:   `because|since|caused by|due to|root cause|the cause|so that|unless|otherwise`,
		failure: `fail|fails|failed|failing|failure|failures|error|errors|crash|crashes|crashed|panic|panics|panicked|hang|hangs|hung|deadlock|deadlocked|flaky|
			times out|timed out|broke|breaks|bug|exception|leak|leaked|segfault`,
		remedy: `fixed by|fixed it by|fixed that by|fix is|fix was|^ fix|^ the fix|workaround|solved by|resolved by|solution is|solution was|fixes it|fixed it|fixes that|
			fixes this|fixed this by|to fix it|solved it|resolved it`,
		setting: `runs on|run on|runs at|runs in|runs every|listens on|listen on|is hosted|are hosted|is deployed|are deployed|deploys to|is served|is stored in|are stored in|
			is configured|are configured|is pinned|are pinned|lives in|live in|lives at|lives on|is on port|uses port|expires after|expire after|is limited to|are limited to|
			is capped at|are capped at|is generated from|are generated from|is generated by|are generated by|is read from|are read from|is kept in|are kept in|are kept for`,
		need:      `requires|require|needs|need|uses|defaults to|limit is|timeout is|comes from|come from|go in|goes in|only works|only accepts|only supports`,
		narration: `i|i've|i'm|i'd|you|your|now|here|currently|new|added|updated|already`,
		pronoun:   `it|them|that`,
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

// cuesIn reads a sentence's words, in lower case.
func cuesIn(words []string) (found cues) {
	index := phrasesByFirstWord()
	for i, word := range words {
		rest := words[i+1:]
		for _, p := range index[word] {
			if p.atStart && i > 0 || len(p.rest) > len(rest) || !slices.Equal(p.rest, rest[:len(p.rest)]) {
				continue
			}
			if !isFalseCue(p.cue, words, i) {
				found |= p.cue
			}
		}
	}
	return found
}

// isFalseCue reports whether the phrase that starts at words[i] means something else there.
func isFalseCue(cue cues, words []string, i int) bool {
	word := words[i]
	rest := words[i+1:]
	switch {
	case cue == pronoun && i > 3: // so far in, it stands for something in the same sentence
		return true
	case word == "must" && len(rest) > 1 && rest[0] == "be": // "must be signed" is a rule, but "must be wrong" is a guess
		return !strings.HasSuffix(rest[1], "ed")
	case cue == dangling && word == "this" && len(rest) > 0:
		return slices.Contains([]string{"repo", "repository", "project", "codebase"}, rest[0])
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
		0: "no, |no - |no — |nope, |yes, |yeah, |ok, |ok |okay, |actually, |actually |also, |also |and |but |so |oh, |oh |well, |wait, |great, |good, |hmm, |" +
			"please |btw, |btw |by the way, |fyi, |fyi: |fyi |note that |note: |heads up, |heads up: |one more thing: |correction: |found it: ",
		lasting: "remember that |remember, |remember: |keep in mind that |for the record, |for future reference, |from now on, |from now on |going forward, |going forward ",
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

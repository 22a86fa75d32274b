package facts

import (
	"slices"
	"strings"

	"mesh/capture/transcript"
	"mesh/engine/memory"
	"mesh/engine/rank"
)

// withdraw drops the picks of this conversation that a sentence turns down, takes back or replaces.
func (r *Rules) withdraw(s sentence) {
	if !s.any(complaint | failure | calledBug | refusal | retraction | against | dismissal | decided | choosing) {
		return
	}
	rejected := s.rejected()
	r.picks = slices.DeleteFunc(r.picks, func(p pick) bool {
		isWithdrawn := p.conversation == r.conversation && r.undoes(s, rejected, p)
		if isWithdrawn {
			delete(r.seen, p.key()) // it may be said again
		}
		return isWithdrawn
	})
}

func (r *Rules) undoes(s sentence, rejected []string, p pick) bool {
	isRecent := r.turn-p.turn <= 2 // no older than this speaker's last turn
	if isRecent && s.any(calledBug) && p.kind == memory.Fact {
		return true
	}
	if r.speaker != transcript.Person {
		return false
	}
	switch {
	case isRecent && s.any(retraction):
		return true
	case isRecent && p.speaker == transcript.Assistant && s.any(refusal|complaint|failure):
		return true
	case isRecent && p.isTentative && s.any(refusal):
		return true
	case overlap(rejected, p.names):
		return true
	}
	isNewChoice := s.any(decided|choosing) && !s.any(unsure)
	return p.isTentative && isNewChoice && overlap(s.words, p.topic) && !overlap(s.names(), p.names)
}

func overlap(these, those []string) bool {
	return slices.ContainsFunc(these, func(word string) bool { return slices.Contains(those, word) })
}

// rejected lists what a sentence speaks against, such as "kafka" in "We won't use Kafka".
func (s sentence) rejected() (names []string) {
	for m := range matches(s.words) {
		switch {
		case m.cue == dismissal && len(m.before) > 0:
			names = append(names, m.before[len(m.before)-1])
		case m.cue == against:
			names = append(names, objectOf(m.after)...)
		}
	}
	return names
}

// objectOf is the first of some words that can be a name, with the number that may follow it.
func objectOf(words []string) []string {
	for i, word := range words {
		if isOneOf(word, "the a an use using go going to with on in about want") {
			continue
		}
		if i+1 < len(words) && strings.ContainsAny(words[i+1], digits) {
			return words[i+1 : i+2] // "Node 18" rejects no other Node
		}
		return words[i : i+1]
	}
	return nil
}

// names lists the particular things that a sentence speaks for.
func (s sentence) names() (names []string) {
	rejected := s.rejected()
	for i, written := range strings.Fields(s.text) {
		word := s.words[i]
		isObject := i > 0 && isOneOf(s.words[i-1], "use using with on in to prefer chose picked")
		isName := isObject || isConcrete(written) || i > 0 && written != strings.ToLower(written)
		if isName && !rank.IsStopWord(word) && !slices.Contains(rejected, word) {
			names = append(names, strings.Clone(word))
		}
	}
	return names
}

// topic lists the words that say what a choice is for.
func (s sentence) topic() (topic []string) {
	for _, word := range s.words {
		if isOneOf(word, "because since") {
			break
		}
		if !rank.IsStopWord(word) && !isOneOf(word, "let's we'll we're use go going stick sticking keep switch instead rather") {
			topic = append(topic, strings.Clone(word))
		}
	}
	return topic
}

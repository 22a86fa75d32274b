package rank

import (
	"slices"
	"strings"

	"mesh/engine/lexicon"
)

// Verdict is whether a document answers a query. Something is always nearest, and that is no answer.
type Verdict int

const (
	Unrelated Verdict = iota
	Possible
	Likely
)

const (
	// answerStrength is what the best candidate needs for there to be an answer at all.
	answerStrength = 0.2
	// Others then need runnerUpShare of its strength, and at least faintStrength.
	runnerUpShare = 0.5
	faintStrength = 0.12
	// coverageStrength lets words alone make an answer, from about a third of them.
	coverageStrength = 0.7
	// evidentCosine is close enough to be an answer even if the query names something unheard of.
	evidentCosine = 0.55
	// In a query longer than this, a name may be mere background.
	pointedQuery = 8
)

// Judge grades candidates, given their texts.
func (k *Keywords) Judge(candidates []Candidate, texts []string) []Verdict {
	verdicts := make([]Verdict, len(candidates))
	var strongest float32
	for i, c := range candidates {
		unreadable := k.foreign || len(k.concepts) == 0 || isForeign(texts[i])
		if c.Coverage == 0 && (unreadable || c.strength+max(c.gain, 0) < faintStrength) {
			continue
		}
		if verdicts[i] = Possible; !k.isAboutSomethingElse(c, texts[i]) && !k.missesTheKeywords(c) {
			verdicts[i], strongest = Likely, max(strongest, c.strength)
		}
	}
	for i, c := range candidates {
		if strongest < answerStrength || c.strength+max(c.gain, 0) < min(answerStrength, max(faintStrength, runnerUpShare*strongest)) {
			verdicts[i] = min(verdicts[i], Possible)
		}
	}
	return verdicts
}

// isAboutSomethingElse catches what similarity cannot: asked for Redis's port, the
// sentence about Postgres's port is very close, and wrong.
func (k *Keywords) isAboutSomethingElse(c Candidate, text string) bool {
	var names []*matched
	for i := range k.concepts {
		if m := &k.concepts[i]; k.words == 1 && m.Kind != Part && strings.ContainsAny(m.Text, digits) {
			return !k.mentions(c.Doc, m) // the query is one code, and no other will do
		}
		if k.concepts[i].Name {
			names = append(names, &k.concepts[i])
		}
	}
	if k.words > pointedQuery || slices.ContainsFunc(names, func(name *matched) bool { return k.mentions(c.Doc, name) }) {
		return false
	}
	evident := k.words > 1 && c.Cosine >= evidentCosine || k.words > 3 && len(c.Words) > k.words/2
	return slices.ContainsFunc(names, func(name *matched) bool {
		return name.unknown() && !evident || name.tool.Name != "" && namesRival(text, name.tool)
	})
}

// missesTheKeywords holds a list of keywords to its words: whoever types "dark mode toggle" into a
// well-stocked memory means those, and a loose resemblance is more likely chance than an answer.
func (k *Keywords) missesTheKeywords(c Candidate) bool {
	const wellStocked, closeCosine = 30, 0.45
	if !k.bare || k.corpus.Size < wellStocked || c.Cosine >= closeCosine {
		return false
	}
	balance := 0
	for i := range k.concepts {
		if m := &k.concepts[i]; m.Kind == Word {
			if _, found := m.heldBy(c.Doc); found {
				balance++
			} else {
				balance--
			}
		}
	}
	return balance < 0
}

// mentions reports whether a document has a name, or all of its pieces.
func (k *Keywords) mentions(doc int32, name *matched) bool {
	if _, found := name.heldBy(doc); found {
		return true
	}
	for i := range k.concepts {
		if m := &k.concepts[i]; slices.Contains(name.parts, m.variants[0].term) {
			if _, found := m.heldBy(doc); !found {
				return false
			}
		}
	}
	return len(name.parts) > 0
}

func namesRival(text string, tool lexicon.Tool) bool {
	return slices.ContainsFunc(Tokens(text), func(t Token) bool {
		other, known := lexicon.Lookup(t.Text)
		return known && (t.Name || !other.Everyday) && other.Rivals(tool)
	})
}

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
	// runnerUpShare is how much of the strongest candidate's strength another needs to be an answer too.
	runnerUpShare = 0.4
	// nearlyAllWords is the coverage with which a runner-up needs no strength. It may have no vector yet.
	nearlyAllWords = 0.9
	// shortQuery is the most words that a query has if its names are surely its subject.
	shortQuery = 8
)

// Judge grades candidates, given their texts.
func (k *Keywords) Judge(candidates []Candidate, texts []string) []Verdict {
	verdicts := make([]Verdict, len(candidates))
	var strongest, surest float32
	for i, c := range candidates {
		verdicts[i] = k.judgeAlone(c, texts[i])
		if verdicts[i] == Likely {
			strongest = max(strongest, c.strength)
			surest = max(surest, k.evidence(c))
		}
	}

	answer := k.answerStrength()
	needed := min(answer, max(k.calibration.FaintStrength, runnerUpShare*strongest))
	for i, c := range candidates {
		isTooWeak := c.strength < needed && c.Coverage < nearlyAllWords && !k.aloneHasAName(c.Doc)
		if surest < answer || isTooWeak {
			verdicts[i] = min(verdicts[i], Possible)
		}
	}
	return verdicts
}

// evidence is how sure it is that a candidate answers. A few shared words help to order candidates, but they are just what
// a text on a nearby subject has too. So the fuller the corpus, the more the words count only when most of them are there.
func (k *Keywords) evidence(c Candidate) float32 {
	const nearbyCoverage = 0.2
	goesByWords := c.Exact || c.Cosine == 0 || k.readable < mostlyReadable
	if goesByWords {
		return c.strength
	}
	beyondNearby := c.Coverage - nearbyCoverage
	amongMany := c.closeness + beyondNearby*beyondNearby
	return k.fullness()*amongMany + (1-k.fullness())*c.strength
}

// aloneHasAName reports the only document with one of a short query's names. It answers that part, however small the part is.
func (k *Keywords) aloneHasAName(doc int32) bool {
	return k.words <= shortQuery && slices.ContainsFunc(k.concepts, func(m match) bool {
		holders := m.variants[0].postings
		return m.Name && len(holders) == 1 && holders[0].Doc == doc
	})
}

// answerStrength is the evidence that the best candidate needs. It is less in a small corpus, where fewer documents come close by chance.
func (k *Keywords) answerStrength() float32 {
	const leastShare = 0.7
	return k.calibration.AnswerStrength * (leastShare + (1-leastShare)*k.fullness())
}

// fullness rises from 0 for an empty corpus to 1 for one that is large enough to have something near most questions.
func (k *Keywords) fullness() float32 {
	const fullSize = 100
	return min(1, float32(k.corpus.Size)/fullSize)
}

// judgeAlone grades a candidate without regard to the others.
func (k *Keywords) judgeAlone(c Candidate, text string) Verdict {
	if c.Coverage == 0 {
		cosineSaysNothing := k.readable < mostlyReadable || len(k.concepts) == 0 || IsUnreadable(text, k.calibration)
		if cosineSaysNothing || c.strength < k.calibration.FaintStrength {
			return Unrelated
		}
	}
	if k.isAboutSomethingElse(c, text) || k.missesTheKeywords(c) {
		return Possible
	}
	return Likely
}

// isAboutSomethingElse catches what similarity cannot: asked for Redis's port, the
// sentence about Postgres's port is very close, and wrong.
func (k *Keywords) isAboutSomethingElse(c Candidate, text string) bool {
	var names []*match
	for i := range k.concepts {
		m := &k.concepts[i]
		if k.words == 1 && m.Kind != Part && strings.ContainsAny(m.Text, digits) {
			return !k.mentions(c.Doc, m) // the query is one code, and no other will do
		}
		if m.Name {
			names = append(names, m)
		}
	}
	if k.words > shortQuery || slices.ContainsFunc(names, func(name *match) bool { return k.mentions(c.Doc, name) }) {
		return false
	}

	// A name that no document has is forgiven if the meaning is very close, or most of the words are there.
	veryClose := k.words > 1 && c.Cosine >= k.calibration.BeatsUnknown
	mostWords := k.words > 3 && len(c.Words) > k.words/2
	return slices.ContainsFunc(names, func(name *match) bool {
		if name.unknown() && !veryClose && !mostWords {
			return true
		}
		return name.tool.Name != "" && namesRival(text, name.tool)
	})
}

// missesTheKeywords holds a list of keywords to its words: whoever types "dark mode toggle" into a
// well-stocked memory means those, and a loose resemblance is more likely chance than an answer.
func (k *Keywords) missesTheKeywords(c Candidate) bool {
	const wellStocked = 30
	if !k.keywordList || k.corpus.Size < wellStocked || c.Cosine >= k.calibration.BeatsKeywords {
		return false
	}
	var held, missing int
	for i := range k.concepts {
		m := &k.concepts[i]
		if m.Kind != Word {
			continue
		}
		if m.isIn(c.Doc) {
			held++
		} else {
			missing++
		}
	}
	return missing > held
}

// mentions reports whether a document has a name, or all of its pieces.
func (k *Keywords) mentions(doc int32, name *match) bool {
	if name.isIn(doc) {
		return true
	}
	for i := range k.concepts {
		m := &k.concepts[i]
		if slices.Contains(name.parts, m.variants[0].term) && !m.isIn(doc) {
			return false
		}
	}
	return len(name.parts) > 0
}

// namesRival reports whether a text names another tool for the same job.
func namesRival(text string, tool lexicon.Tool) bool {
	return slices.ContainsFunc(Tokens(text), func(t Token) bool {
		other, known := lexicon.Lookup(t.Text)
		return known && (t.Name || !other.Everyday) && other.Rivals(tool)
	})
}

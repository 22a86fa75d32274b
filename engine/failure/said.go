package failure

// said is the words of some lines, each with the weight of the best line that has it.
type said struct {
	weights map[string]float64 // by term
	worths  map[string]float64
	pairs   map[pair]float64
}

// pair is the terms of two words, of which one follows the other.
type pair struct{ first, second string }

func newSaid() said {
	return said{weights: map[string]float64{}, worths: map[string]float64{}, pairs: map[pair]float64{}}
}

func (s said) addLine(words []word, weight float64) {
	s.add(words, weight)
	for _, w := range words {
		s.add(w.parts, weight*partWeight)
	}
}

func (s said) add(words []word, weight float64) {
	for i, w := range words {
		s.weights[w.term] = max(s.weights[w.term], weight)
		s.worths[w.term] = w.worth
		if i > 0 {
			p := pair{words[i-1].term, w.term}
			s.pairs[p] = max(s.pairs[p], weight)
		}
	}
}

func (s said) shared(words []word) float64 { return s.sharedWords(words) + s.sharedPhrases(words) }

// sharedWords counts each word once.
func (s said) sharedWords(words []word) float64 {
	const maxFromCommon = 0.75
	var fromTelling, fromCommon float64
	counted := map[string]bool{}
	for _, w := range words {
		term, value := s.find(w)
		switch {
		case counted[term]:
		case !w.isTelling():
			fromCommon += value
		default:
			fromTelling += value
		}
		counted[term] = true
	}
	return fromTelling + min(fromCommon, maxFromCommon)
}

// find gives the term by which a word was said, and what that is worth. A name may be found within a longer one, or by its best part.
func (s said) find(w word) (term string, value float64) {
	if weight := s.weights[w.term]; weight > 0 || len(w.parts) == 0 {
		return w.term, w.worth * weight
	}
	within := 1.0
	for i, part := range w.parts {
		if i > 0 {
			within = min(within, s.pairs[pair{w.parts[i-1].term, part.term}]/partWeight)
		}
		if partValue := part.worth * s.weights[part.term] * partWeight; partValue > value {
			term = part.term
			value = partValue
		}
	}
	if within > 0 {
		return w.term, w.worth * within
	}
	return term, value
}

// sharedPhrases counts the words that follow each other in both, as they do where a text quotes an error.
func (s said) sharedPhrases(words []word) float64 {
	const ofCommon, ofTelling, maxFromCommon = 0.45, 0.6, 1.1
	var fromTelling, fromCommon float64
	counted := map[pair]bool{}
	for i := 1; i < len(words); i++ {
		first, second := words[i-1], words[i]
		p := pair{first.term, second.term}
		switch {
		case counted[p]:
		case first.worth+second.worth > plainWorth:
			fromTelling += ofTelling * s.pairs[p]
		case first.worth+second.worth > fillerWorth:
			fromCommon += ofCommon * s.pairs[p]
		}
		counted[p] = true
	}
	return fromTelling + min(fromCommon, maxFromCommon)
}

// hasQuotation reports whether a code was said, or most of a message in its order. A part of a message may vary.
func (s said) hasQuotation(words []word) bool {
	if len(words) == 1 {
		return s.worths[words[0].term] > 0
	}
	const most = 0.6
	shared := 0
	for i := 1; i < len(words); i++ {
		if s.pairs[pair{words[i-1].term, words[i].term}] > 0 {
			shared++
		}
	}
	has, all := s.covered(words)
	return 2*shared >= len(words) && has >= most*all
}

// covered is the worth of those of some words that were said, and of all of them.
func (s said) covered(words []word) (has, all float64) {
	for _, w := range words {
		all += w.worth
		if s.worths[w.term] > 0 {
			has += w.worth
		}
	}
	return has, all
}

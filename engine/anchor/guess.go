package anchor

import (
	"maps"
	"math"
	"slices"

	"mesh/engine/identifier"
)

// clues weighs what a fact and a piece have in common: a name, a value or the stem of a word.
type clues map[string]float64

// A name or a value says more than a word, and a word in a piece's name more than one in its body.
const (
	wordWeight    = 1
	commentWeight = 0.5
	titleWeight   = 2
	exactWeight   = 3
)

func (s *statement) cluesIn(p *piece) clues {
	found := clues{}
	add := func(clue string, weight float64) { found[clue] = max(found[clue], weight) }
	addTerms := func(terms []string, weight float64) {
		for _, term := range terms {
			if s.terms[term] {
				add(term, weight)
			}
		}
	}
	for _, t := range p.tokens() {
		addTerms(p.file.termsOf(t), wordWeight)
		if t.kind == word && s.hasName(t.text) {
			add("="+t.text, exactWeight)
		}
		for _, value := range s.values {
			if len(value) > 1 && !isKeywordValue(value) && p.file.isValue(t, value) {
				add("="+value, exactWeight)
			}
		}
		for _, n := range s.names {
			if t.kind == quoted && n.certain && identifier.Occurs(t.text, searchWord(n.text)) {
				add("="+searchWord(n.text), exactWeight)
			}
		}
	}
	for _, line := range p.lines() {
		addTerms(p.file.termsOf(token{text: line, kind: quoted}), commentWeight)
	}
	addTerms(termsOf(p.name), titleWeight)
	return found
}

// bestFitting picks the pieces that have most in common with the fact.
func (f *finder) bestFitting(name string, pieces []*piece) (best []*piece) {
	if len(pieces) == 1 {
		return pieces
	}
	most := 0.0
	for _, p := range pieces {
		score := 0.0
		if p.name == name { // and not some type's member
			score += exactWeight
		}
		for _, weight := range f.cluesIn(p) {
			score += weight
		}
		for _, term := range termsOf(p.file.path) {
			if f.terms[term] {
				score += wordWeight
			}
		}
		if slices.ContainsFunc(f.choices, func(c choice) bool { return c.file == p.file }) {
			score += exactWeight + wordWeight
		}
		if score > most {
			best, most = nil, score
		}
		if score == most {
			best = append(best, p)
		}
	}
	return best
}

const (
	maxGuesses = 3
	// longestEntry is how many lines a key may have and still be one setting.
	longestEntry = 12
	// maxMentioning is how many files may have a setting's name for it to say what the fact is about.
	maxMentioning = 4
)

// homeFiles is the files that the fact is given or cites, or else those of the definitions that it names.
func (f *finder) homeFiles() (files []*file) {
	if len(f.files) > 0 {
		return f.files
	}
	for _, c := range f.choices {
		if !c.guessed && c.file.isCode && !slices.Contains(files, c.file) {
			files = append(files, c.file)
		}
	}
	return files
}

// guess adds the pieces that best cover what the fact says and its named pieces do not have.
func (f *finder) guess() error {
	files := f.homeFiles()
	if len(files) > 0 {
		f.guessIn(files, "")
		return nil
	}

	// With nothing else to go by, a name such as an environment variable's leads to the code that reads it.
	for _, n := range f.namesWorthASearch() {
		paths := f.tree.mentioning(n.text)
		if len(paths) > maxMentioning {
			continue
		}
		files, err := f.tree.load(paths...)
		if err != nil {
			return err
		}
		f.guessIn(files, "="+searchWord(n.text))
	}
	return nil
}

// guessIn chooses among the pieces of some files. If a clue is required, only those that have it are candidates.
func (f *finder) guessIn(files []*file, required string) {
	candidates := map[*piece]clues{}
	var order []*piece
	frequency := map[string]int{}
	for _, file := range files {
		for _, p := range file.pieces {
			found := f.cluesIn(p)
			for clue := range found {
				frequency[clue]++
			}
			isSection := !file.isCode && len(p.lines()) > longestEntry && !isProse(file.path) // its keys are candidates themselves
			if (required == "" || found[required] > 0) && !isSection {
				candidates[p] = found
				order = append(order, p)
			}
		}
	}

	covered := clues{}
	for _, c := range f.choices {
		if len(c.tokens()) <= largePiece {
			covered.merge(f.cluesIn(c.piece))
		}
	}
	// A rare clue says more than a common one, and a long piece has some by chance.
	gain := func(p *piece) (sum float64) {
		for _, clue := range slices.Sorted(maps.Keys(candidates[p])) {
			rarity := 1 + math.Log(float64(len(order)+1)/float64(frequency[clue]))/2
			sum += max(candidates[p][clue]-covered[clue], 0) * max(rarity, 1)
		}
		return sum / (1 + math.Log1p(float64(len(p.tokens()))/largePiece))
	}

	// A fact that names its pieces needs others only for the names and values that those do not have.
	if slices.ContainsFunc(f.choices, func(c choice) bool { return !c.guessed && c.name != "" }) {
		for term := range f.terms {
			covered[term] = titleWeight
		}
	}
	enough := 2.0
	for range maxGuesses {
		var best *piece
		most := 0.0
		for _, p := range order {
			if score := gain(p); score > most && !f.isChosen(p) {
				best, most = p, score
			}
		}
		if most < enough {
			return
		}
		f.choices = append(f.choices, choice{piece: best, guessed: true})
		covered.merge(candidates[best])
		enough = max(enough, 0.3*most)
	}
}

func (f *finder) isChosen(p *piece) bool {
	return slices.ContainsFunc(f.choices, func(c choice) bool { return c.piece == p })
}

func (c clues) merge(more clues) {
	for clue, weight := range more {
		c[clue] = max(c[clue], weight)
	}
}

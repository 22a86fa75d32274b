package anchor

import (
	"math"
	"slices"
)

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
	if files := f.homeFiles(); len(files) > 0 {
		f.guessIn(files, func(*piece, clues) bool { return true })
		return nil
	}
	if err := f.guessByMention(); err != nil {
		return err
	}
	if slices.ContainsFunc(f.choices, f.isSubject) {
		return nil
	}
	return f.guessByWords()
}

// isSubject tells what a fact is about from a dependency or an ordinary word that it mentions in passing.
func (f *finder) isSubject(c choice) bool {
	if c.entry {
		return f.citesValueOf(c.piece)
	}
	mayBeAWord := c.guessed && c.name != "" && !f.hasName(c.name)
	return !mayBeAWord
}

// guessByMention follows a name such as an environment variable's to the code that reads it.
func (f *finder) guessByMention() error {
	for _, n := range f.namesWorthASearch() {
		paths := f.tree.mentioning(n.text)
		if len(paths) > maxMentioning {
			continue
		}
		files, err := f.tree.load(paths...)
		if err != nil {
			return err
		}
		mention := clue{text: searchWord(n.text), exact: true}
		f.guessIn(files, func(_ *piece, found clues) bool { return found[mention] > 0 })
	}
	return nil
}

// guessByWords is for a fact that names nothing. It may not be about the code at all, so a piece needs many of its words.
func (f *finder) guessByWords() error {
	const fewestWords, smallestShare, mostFiles = 4, 0.4, 3
	if f.tree.Index == nil || len(f.terms) < fewestWords {
		return nil
	}
	needed := max(fewestWords, int(math.Ceil(smallestShare*float64(len(f.terms)))))
	paths, err := f.tree.Index.Resembling(f.tree.ctx, f.Text, needed)
	if err != nil {
		return f.tree.ctx.Err() // an index that is not ready leaves the fact without a guess
	}
	paths = slices.DeleteFunc(paths, isPeripheral)
	files, err := f.tree.load(paths[:min(len(paths), mostFiles)]...)
	if err != nil {
		return err
	}
	inPath := map[*file][]string{}
	for _, file := range files {
		inPath[file] = termsOf(file.path)
	}
	f.guessIn(files, func(p *piece, found clues) bool {
		shared := 0
		for term := range f.terms {
			if found[clue{text: term}] > 0 || slices.Contains(inPath[p.file], term) {
				shared++
			}
		}
		return shared >= needed
	})
	return nil
}

// candidate is a piece that the fact may rest on.
type candidate struct {
	*piece
	clues clues
}

// guessIn chooses among those pieces of some files that fit. Each guess has to add to what the earlier choices cover.
func (f *finder) guessIn(files []*file, fits func(*piece, clues) bool) {
	var candidates []candidate
	frequency := map[clue]int{}
	for _, file := range files {
		for _, p := range file.pieces {
			found := f.cluesIn(p)
			if len(f.choices) == 0 && file.isCode && slices.Contains(f.words, p.name) { // it is named after all, in a plain word
				found[clue{text: p.name, exact: true}] = exactWeight
			}
			for c := range found {
				frequency[c]++
			}
			if f.mayBeGuessed(p) && fits(p, found) {
				candidates = append(candidates, candidate{p, found})
			}
		}
	}
	rarity := func(c clue) float64 {
		return max(1, 1+math.Log(float64(len(candidates)+1)/float64(frequency[c]))/2)
	}

	const shareOfBest = 0.3 // that a further guess must gain
	covered := f.coveredIn(files)
	enough := float64(titleWeight)
	for range maxGuesses {
		var best candidate
		most := 0.0
		for _, c := range candidates {
			gain := c.gain(covered, rarity)
			if gain > most && !f.isChosen(c.piece) {
				best, most = c, gain
			}
		}
		if most < enough {
			return
		}
		f.choices = append(f.choices, choice{piece: best.piece, guessed: true})
		covered.merge(best.clues)
		enough = max(enough, shareOfBest*most)
	}
}

// gain weighs the clues that are not covered yet. A rare one says more than a common one, and a long piece has some by chance.
func (c candidate) gain(covered clues, rarity func(clue) float64) float64 {
	var gains []float64
	for found, weight := range c.clues {
		gains = append(gains, max(weight-covered[found], 0)*rarity(found))
	}
	slices.Sort(gains) // so that rounding does not depend on the map's order
	sum := 0.0
	for _, gain := range gains {
		sum += gain
	}
	return sum / (1 + math.Log1p(float64(len(c.tokens()))/largePiece))
}

// mayBeGuessed leaves out a config file's sections, whose keys are candidates themselves, the type around a chosen
// member, and bare fields without a cited value.
func (f *finder) mayBeGuessed(p *piece) bool {
	const bareField = 8 // tokens
	if !p.file.isCode {
		return len(p.lines()) <= longestEntry || isProse(p.file.path)
	}
	if slices.ContainsFunc(f.choices, func(c choice) bool { return c.isMemberOf(p) }) {
		return false
	}
	if p.callable || len(p.tokens()) > bareField {
		return true
	}
	return f.citesValueOf(p)
}

func (s *statement) citesValueOf(p *piece) bool {
	values, _ := valuesIn(p, s)
	return len(values) > 0
}

// coveredIn is what the pieces that are chosen already account for. A field or a constant does nothing itself, so it accounts for nothing.
func (f *finder) coveredIn(files []*file) clues {
	covered := clues{}
	for _, c := range f.choices {
		size := len(c.tokens())
		if !c.callable && size <= shortClause {
			continue
		}
		if size <= largePiece {
			covered.merge(f.cluesIn(c.piece))
		}
		// A fact that names its piece needs others only for the names and values which that does not have.
		if !c.guessed && c.name != "" && slices.Contains(files, c.file) {
			for term := range f.terms {
				covered.add(clue{text: term}, titleWeight)
			}
		}
	}
	return covered
}

func (f *finder) isChosen(p *piece) bool {
	return slices.ContainsFunc(f.choices, func(c choice) bool { return c.piece == p })
}

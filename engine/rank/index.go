package rank

import (
	"iter"
	"slices"
)

// Index is an inverted index over documents that are numbered densely from 1.
type Index interface {
	// Postings lists, for each term, the documents that hold it, in order. The lists are only read.
	Postings(terms []string) ([][]Posting, error)
	// Words lists the spellable words in use that begin with a letter.
	Words(initial rune) ([]string, error)
}

// CompoundIndex is an Index in which a word is also found inside compounds.
type CompoundIndex interface {
	// LongWords lists the spellable words in use that have at least ShortestCompound letters.
	LongWords() ([]string, error)
}

// Posting is one document's use of one term.
type Posting struct {
	Doc    int32
	Count  uint8 // of the term in the document
	Length uint8 // of the document, in terms
}

// Corpus is the documents that a search may see. Anything outside it leaves no trace in the scores.
type Corpus struct {
	Admitted []bool // by document number
	Size     int    // how many are admitted
}

// admitted returns the list without the documents outside the corpus.
func (c Corpus) admitted(list []Posting) []Posting {
	outside := func(p Posting) bool { return int(p.Doc) >= len(c.Admitted) || !c.Admitted[p.Doc] }
	if slices.ContainsFunc(list, outside) {
		return slices.DeleteFunc(slices.Clone(list), outside)
	}
	return list
}

// sample is all of a corpus or, of a large one, an even spread of short runs. Neighbours' vectors are stored together, so runs take fewer reads.
func (c Corpus) sample() iter.Seq[int] {
	const sampleSize, run = 1000, 8
	step := run
	if c.IsLarge() {
		step = max(run, c.Size*run/sampleSize)
	}
	return func(yield func(int) bool) {
		for first := 1; first < len(c.Admitted); first += step {
			for doc := first; doc < min(first+run, len(c.Admitted)); doc++ {
				if c.Admitted[doc] && !yield(doc) {
					return
				}
			}
		}
	}
}

package filesearch

import (
	"math"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// shortestPart is how long a word must be to be looked for in a name whose words are run together, such as httpcache.py.
const shortestPart = 4

func (c *candidate) inText(k *keyword) int { return c.Text.Count(k.Hash) }

func (c *candidate) inPath(k *keyword) int {
	count := c.Name.Count(k.Hash)
	if count == 0 && len(k.Stem) >= shortestPart && strings.Contains(c.BaseName(), k.Stem) {
		return 1
	}
	return count
}

// holder is a file that has a word, by its place in the corpus.
type holder struct{ place, count int }

// appendInText lists the files for which inText is not 0.
func appendInText(holders []holder, corpus *index.Corpus, k *keyword) []holder {
	for place, count := range corpus.Text.Holders(k.Hash) {
		holders = append(holders, holder{place, count})
	}
	return holders
}

// appendInPath lists the files for which inPath is not 0.
func appendInPath(holders []holder, corpus *index.Corpus, k *keyword) []holder {
	for place, count := range corpus.Name.Holders(k.Hash) {
		holders = append(holders, holder{place, count})
	}
	if len(k.Stem) < shortestPart {
		return holders
	}
	for _, place := range corpus.WithInBaseName(k.Stem) {
		if corpus.Files[place].Name.Count(k.Hash) == 0 {
			holders = append(holders, holder{place, 1})
		}
	}
	return holders
}

// wordMatch is how well each file of a corpus matches some words.
type wordMatch struct {
	text, path *bm25
	shared     []uint8 // by file, how many of the words it has
}

// matchWords looks only at the files that have one of the words, of which a task has fewer than 256.
func matchWords(corpus *index.Corpus, words []keyword) wordMatch {
	m := wordMatch{
		text:   newBM25(corpus.Text, 2),
		path:   newBM25(corpus.Name, 1.2),
		shared: make([]uint8, len(corpus.Files)),
	}
	counted := make([]uint8, len(corpus.Files)) // by file, the last word that it was found to have, from 1
	var holders []holder
	for i := range words {
		k := &words[i]
		holders = appendInText(holders[:0], corpus, k)
		m.text.add(k, holders)
		inText := len(holders)
		holders = appendInPath(holders, corpus, k)
		m.path.add(k, holders[inText:])

		for _, h := range holders {
			if counted[h.place] != uint8(i+1) {
				counted[h.place] = uint8(i + 1)
				m.shared[h.place]++
			}
		}
	}
	return m
}

// credit gives a file its scores. Each is a share of the best, so that it weighs the same for a long task and a short one.
func (m wordMatch) credit(c *candidate, place int) {
	c.values[textWords] = m.text.scores[place] / m.text.best
	c.values[pathWords] = m.path.scores[place] / m.path.best
}

// bm25 scores one field of each file.
type bm25 struct {
	field      index.Field
	saturation float64 // k1: the higher, the more a repeated word adds

	scores []float64
	best   float64
	worths map[index.Term]float64 // of each keyword: its weight, times how few files have it
}

func newBM25(field index.Field, saturation float64) *bm25 {
	return &bm25{
		field:      field,
		saturation: saturation,
		scores:     make([]float64, len(field.Lengths)),
		best:       math.SmallestNonzeroFloat64,
		worths:     map[index.Term]float64{},
	}
}

// add credits the files that have a word.
func (b *bm25) add(k *keyword, holders []holder) {
	const lengthEffect = 0.8
	files := float64(len(b.scores))
	having := float64(len(holders))
	worth := k.weight * math.Log(1+(files-having+0.5)/(having+0.5))
	b.worths[k.Hash] = worth

	for _, h := range holders {
		count := float64(h.count)
		relativeLength := float64(b.field.Lengths[h.place]) * files / float64(1+b.field.Length)
		damping := b.saturation * (1 - lengthEffect + lengthEffect*relativeLength)
		b.scores[h.place] += worth * count * (b.saturation + 1) / (count + damping)
		b.best = max(b.best, b.scores[h.place])
	}
}

// matchDefinitions credits the files that define the task's names. A name that many define says little about each.
func (s *search) matchDefinitions(g *index.Graph) {
	for _, name := range s.task.names {
		symbols := slices.DeleteFunc(g.Named(name), func(s index.Symbol) bool { return s.N == 0 || s.Def().Kind == outline.Section })
		for _, symbol := range symbols {
			if c := s.byPath[symbol.File.Path]; c != nil {
				c.values[definition] = min(1, c.values[definition]+1/float64(len(symbols)))
				c.defines = symbol.Def().Name
			}
		}
	}
}

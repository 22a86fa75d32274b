package filesearch

import (
	"math"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// field is a part of each file that is searched by BM25.
type field struct {
	count      func(*candidate, *keyword) int
	length     func(*candidate) int
	saturation float64 // BM25's k1: the higher, the more a repeated word adds
}

func (c *candidate) inText(k *keyword) int { return c.Text.Count(k.Hash) }

// inPath also finds a word in a name whose words are run together, such as httpcache.py.
func (c *candidate) inPath(k *keyword) int {
	const shortestPart = 4
	count := c.Name.Count(k.Hash)
	if count == 0 && len(k.Stem) >= shortestPart && strings.Contains(c.baseName, k.Stem) {
		return 1
	}
	return count
}

// matchWords scores each file's text and path.
func (s *search) matchWords() {
	text := field{count: (*candidate).inText, length: func(c *candidate) int { return c.Text.Length }, saturation: 2}
	path := field{count: (*candidate).inPath, length: func(c *candidate) int { return c.Name.Length }, saturation: 1.2}
	s.worths = s.addBM25(textWords, text)
	s.addBM25(pathWords, path)
	s.scaleToBest(textWords)
	s.scaleToBest(pathWords)
}

// addBM25 scores a field of each file. It returns what each keyword is worth there: its weight, times how few files have it.
func (s *search) addBM25(signal signal, f field) map[index.Term]float64 {
	const lengthEffect = 0.8
	files := float64(len(s.files))
	totalLength := 1
	for _, c := range s.files {
		totalLength += f.length(c)
	}

	worths := map[index.Term]float64{}
	counts := make([]float64, len(s.files))
	for _, k := range s.task.words {
		holders := 0.0
		for i, c := range s.files {
			counts[i] = float64(f.count(c, &k))
			holders += min(counts[i], 1)
		}
		worth := k.weight * math.Log(1+(files-holders+0.5)/(holders+0.5))
		worths[k.Hash] = worth

		for i, c := range s.files {
			if counts[i] == 0 {
				continue
			}
			relativeLength := float64(f.length(c)) * files / float64(totalLength)
			damping := f.saturation * (1 - lengthEffect + lengthEffect*relativeLength)
			c.values[signal] += worth * counts[i] * (f.saturation + 1) / (counts[i] + damping)
		}
	}
	return worths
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

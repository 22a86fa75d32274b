package embed

import (
	"os"
	"strings"
	"sync"

	"github.com/tphakala/simd/f32"
)

// A Sketcher makes sketches. A sketch is a rough Vector of some words: the sum of what the model's first layer holds for each.
// The model does not run, so it takes a hundredth of the time. Sketches can be compared only with each other.
//
// It is safe for concurrent use.
type Sketcher struct {
	table    *pieceTable
	file     *os.File
	steering float32

	mu    sync.Mutex
	words map[string]*[Dim]float32 // those that it has met
}

// WeightedWord is a word, and how much it counts in a sketch.
type WeightedWord struct {
	Text   string
	Weight float32
}

// Sketcher opens the model's file, and the caller closes it. Only Embed checks that file for damage.
func (e *Embedder) Sketcher() (*Sketcher, error) {
	m := e.options.model()
	file, err := os.Open(e.options.pathOf(m, m.weights))
	if err != nil {
		return nil, err
	}
	table := e.pieces.Load()
	if table == nil || table.model != m.id {
		table, err = findPieceTable(m, file, e.options.pathOf(m, m.vocabulary))
		if err != nil {
			file.Close()
			return nil, err
		}
		e.pieces.Store(table)
	}
	return &Sketcher{table: table, file: file, steering: m.steering, words: map[string]*[Dim]float32{}}, nil
}

// Model is the id of the model whose sketches these are.
func (s *Sketcher) Model() string { return s.table.model }

// Sketch returns the sketch of some words.
func (s *Sketcher) Sketch(words []WeightedWord) (Vector, error) {
	var sum [Dim]float32
	for _, word := range words {
		direction, err := s.word(word.Text)
		if err != nil {
			return nil, err
		}
		f32.AddScaled(sum[:], word.Weight, direction[:])
	}
	return quantize(&sum), nil
}

// SketchOfQuery is the sketch of a query's words, turned towards its vector, which knows what they mean together.
func (s *Sketcher) SketchOfQuery(words []WeightedWord, meaning []Vector) (Vector, error) {
	sketch, err := s.Sketch(words)
	if err != nil || ModelOf(meaning) != s.Model() {
		return sketch, err
	}
	sum := sketch.Floats()
	f32.AddScaled(sum[:], s.steering, meaning[0].Floats()[:])
	return quantize(sum), nil
}

func (s *Sketcher) word(word string) (*[Dim]float32, error) {
	const mostKept = 16_000 // 25 MB
	s.mu.Lock()
	direction := s.words[word]
	s.mu.Unlock()
	if direction != nil {
		return direction, nil
	}

	direction, err := s.table.word(s.file, word)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.words) >= mostKept {
		clear(s.words)
	}
	s.words[strings.Clone(word)] = direction
	return direction, nil
}

// Close closes the model's file.
func (s *Sketcher) Close() error { return s.file.Close() }

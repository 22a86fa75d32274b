package index

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// Sketches has a rough vector of each symbol that a search admits, if it has a meaning. They are so cheap that a search makes all that are missing.
type Sketches struct {
	g        *Graph
	rows     []cachedRow // in the order of the graph's files
	admitted []bool      // by number
}

// Sketches loads the sketches of the admitted symbols, and makes those that are missing.
func (g *Graph) Sketches(ctx context.Context, sketcher *embed.Sketcher, admitted []bool) (Sketches, error) {
	g.sketching.Lock()
	defer g.sketching.Unlock()
	rows, err := g.sketches.rowsOf(g)
	if err != nil {
		return Sketches{}, err
	}
	missing := g.dropOutdated(rows, sketcher.Model(), admitted)
	if len(missing) == 0 {
		return Sketches{g, rows, admitted}, nil
	}

	var made []int
	err = inParallel(ctx, missing, func(i int) func() error {
		row, err := g.sketch(g.Files[i], sketcher)
		return func() error {
			if err == nil {
				rows[i] = row
				made = append(made, i)
			}
			return err
		}
	})
	// Even after an error, or a caller with a time limit would start from nothing each time.
	g.keep(func(tx *store.Tx) error {
		const replace = "REPLACE INTO sketches SELECT NULL, id, sum, ?, ? FROM files WHERE id = ? AND sum = ?"
		for _, i := range made {
			if err := tx.Exec(replace, rows[i].model, store.Derived(rows[i].data), g.Files[i].id, rows[i].sum); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Sketches{}, err
	}
	return Sketches{g, rows, admitted}, nil
}

// sketch makes the sketches of a file's symbols, from their texts and the file's name.
func (g *Graph) sketch(f *File, sketcher *embed.Sketcher) (cachedRow, error) {
	texts, err := g.Texts(f)
	if err != nil {
		return cachedRow{}, err
	}
	stem := plainWords(stemOf(f.Path))
	sketches := make([]defVector, 0, f.Size())
	for _, s := range f.Symbols() {
		text := EmbeddingText(s, texts[s.N])
		if text == "" {
			continue
		}
		sketch, err := sketcher.Sketch(eachOnce(append(plainWords(text), stem...)))
		if err != nil {
			return cachedRow{}, err
		}
		sketches = append(sketches, defVector{text: hash(text), def: uint32(s.N), vector: [embed.VectorSize]byte(sketch)})
	}
	return cachedRow{sum: f.sum, model: sketcher.Model(), data: pack(sketches)}, nil
}

// eachOnce counts each word once, or "the" would drown the others.
func eachOnce(words []string) []embed.WeightedWord {
	slices.Sort(words)
	distinct := make([]embed.WeightedWord, 0, len(words))
	for _, word := range slices.Compact(words) {
		distinct = append(distinct, embed.WeightedWord{Text: word, Weight: 1})
	}
	return distinct
}

// Cosines gives each admitted symbol's similarity to the sketch of a query, by its number.
func (s Sketches) Cosines(query embed.Vector) []float32 {
	return s.g.cosinesOf(s.rows, []embed.Vector{query}, s.admitted)
}

// Sample picks n of the admitted symbols that have a meaning, and counts them all.
// It goes by the hashes of their texts, so that the same ones are picked after most edits.
func (s Sketches) Sample(n int) (sample []Symbol, among int) {
	type pick struct {
		text   uint32
		number int32
	}
	var lowest []pick
	s.g.eachVector(s.rows, s.admitted, func(number int32, sketch *defVector) {
		among++
		if len(lowest) == n && sketch.text >= lowest[n-1].text {
			return
		}
		at, isRepeat := slices.BinarySearchFunc(lowest, sketch.text, func(p pick, text uint32) int { return cmp.Compare(p.text, text) })
		if !isRepeat {
			lowest = slices.Insert(lowest, at, pick{sketch.text, number})
			lowest = lowest[:min(len(lowest), n)]
		}
	})
	for _, p := range lowest {
		sample = append(sample, s.g.Symbol(p.number))
	}
	return sample, among
}

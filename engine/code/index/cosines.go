package index

import (
	"context"
	"slices"
	"time"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

// Cosines gives the similarity of some symbols to a query, by their numbers. It makes the vectors that they lack, and reports
// whether it had to. So the result is the same however many vectors were made beforehand.
func (g *Graph) Cosines(ctx context.Context, query []embed.Vector, symbols []Symbol, embedText Embed) (cosines []float32, made bool, err error) {
	byFile := map[*File][]Symbol{}
	for _, s := range symbols {
		byFile[s.File] = append(byFile[s.File], s)
	}
	cosines = make([]float32, g.Size())
	var lacking []fileVectors
	for f, wanted := range byFile {
		stored, err := g.storedVectors(f, embed.ModelOf(query))
		if err != nil {
			return nil, false, err
		}
		lacks, err := g.lacksAny(stored, wanted)
		if err != nil {
			return nil, false, err
		}
		if lacks {
			lacking = append(lacking, stored)
		} else {
			g.compare(query, wanted, stored, cosines)
		}
	}
	if len(lacking) == 0 {
		return cosines, false, nil
	}

	var rows []fileVectors
	err = inParallel(ctx, lacking, func(stored fileVectors) func() error {
		row, err := g.withVectorsOf(ctx, byFile[stored.file], stored, embedText)
		return func() error {
			if err == nil {
				g.compare(query, byFile[row.file], row, cosines)
				rows = append(rows, row)
			}
			return err
		}
	})
	g.keep(func(tx *store.Tx) error {
		for _, row := range rows {
			if err := row.save(tx); err != nil {
				return err
			}
		}
		return nil
	})
	return cosines, true, err
}

// StoredCosines gives the similarity to a query of each admitted symbol whose file has all its vectors, and lists the files that wait.
func (g *Graph) StoredCosines(query []embed.Vector, admitted []bool) (cosines []float32, waiting []*File, err error) {
	rows, err := g.vectors.rowsOf(g)
	if err != nil {
		return nil, nil, err
	}
	for _, i := range g.dropOutdated(rows, embed.ModelOf(query), admitted) {
		waiting = append(waiting, g.Files[i])
	}
	return g.cosinesOf(rows, query, admitted), waiting, nil
}

// dropOutdated empties the rows that a model did not make from the graph's files as they are.
// It gives the places of those whose file has an admitted symbol.
func (g *Graph) dropOutdated(rows []cachedRow, model string, admitted []bool) (needed []int) {
	for i, f := range g.Files {
		if rows[i].sum == f.sum && rows[i].model == model {
			continue
		}
		rows[i] = cachedRow{}
		if slices.Contains(admitted[g.first[f.id]:][:f.Size()], true) {
			needed = append(needed, i)
		}
	}
	return needed
}

// cosinesOf gives each admitted symbol's similarity to a query, from a row of vectors or sketches for each file.
func (g *Graph) cosinesOf(rows []cachedRow, query []embed.Vector, admitted []bool) []float32 {
	cosines := make([]float32, len(admitted))
	g.eachVector(rows, admitted, func(number int32, v *defVector) {
		cosines[number] = max(cosines[number], embed.Closeness(query, v.vector[:]))
	})
	return cosines
}

// eachVector visits the vectors of the admitted symbols, with their numbers.
func (g *Graph) eachVector(rows []cachedRow, admitted []bool, visit func(number int32, v *defVector)) {
	for i, f := range g.Files {
		vectors := unpack[defVector](rows[i].data)
		for j := range vectors {
			if number := g.first[f.id] + int32(vectors[j].def); admitted[number] {
				visit(number, &vectors[j])
			}
		}
	}
}

// keep writes what a search has made, if it can do so without much of a wait. Otherwise the next search makes it again.
func (g *Graph) keep(write func(*store.Tx) error) {
	const patience = 100 * time.Millisecond
	_ = g.db.WriteWithin(patience, write)
}

// compare fills in the cosines of some of a file's symbols.
func (g *Graph) compare(query []embed.Vector, symbols []Symbol, row fileVectors, cosines []float32) {
	for _, s := range symbols {
		number := g.Number(s)
		for i := range row.vectors {
			if v := &row.vectors[i]; v.def == uint32(s.N) {
				cosines[number] = max(cosines[number], embed.Closeness(query, v.vector[:]))
			}
		}
	}
}

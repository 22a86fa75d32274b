package code

import (
	"cmp"
	"context"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/embed"
	"mesh/engine/rank"
)

// A shortlister finds the symbols that are near a query in meaning, without waiting for the model to read a whole repository.
// Sketches and keywords pick a few, and the model compares only those.
type shortlister struct {
	graph    *index.Graph
	corpus   rank.Corpus
	keywords *rank.Keywords
	embedder *embed.Embedder
}

// nearness is how near to a query some symbols are.
type nearness struct {
	cosines     []float32 // by number, and zero for those that were not compared
	sample      rank.Sample
	madeVectors bool
	waiting     int // the files in which a query in another language may miss something
}

// compare has the model compare a query with at least n symbols.
func (l shortlister) compare(ctx context.Context, query []embed.Vector, n int) (nearness, error) {
	const sampled = 16 // to tell how near the corpus is at large
	sketches, rough, err := l.sketch(ctx, query)
	if err != nil {
		return nearness{}, err
	}
	sample, among := sketches.Sample(sampled)
	symbols := slices.Concat(l.pick(rough, n), sample)

	var near nearness
	near.cosines, near.madeVectors, err = l.graph.Cosines(ctx, query, symbols, l.embedder.Embed)
	if err != nil {
		return nearness{}, err
	}
	for _, s := range sample {
		near.sample.Add(near.cosines[l.graph.Number(s)], float32(among)/float32(len(sample)))
	}
	if !l.embedder.Model().Multilingual {
		return near, nil
	}

	all, waiting, err := l.compareAll(ctx, query)
	if err != nil {
		return nearness{}, err
	}
	for number, cosine := range all {
		near.cosines[number] = max(near.cosines[number], cosine)
	}
	near.waiting = waiting
	return near, nil
}

// nearest gives the n symbols that seem nearest to a query in meaning, for a caller that has the model compare them itself.
func (l shortlister) nearest(ctx context.Context, query []embed.Vector, n int) ([]rank.Candidate, error) {
	_, rough, err := l.sketch(ctx, query)
	if err != nil {
		return nil, err
	}
	nearest := rank.Top(l.corpus, n, rough)
	if !l.embedder.Model().Multilingual {
		return nearest, nil
	}
	all, _, err := l.compareAll(ctx, query)
	if err != nil {
		return nil, err
	}
	return append(nearest, rank.Top(l.corpus, n, all)...), nil
}

// compareAll compares a query with each symbol that has its vectors, and counts the files that wait for theirs. If those are few, it makes them.
// A multilingual model needs this, because its sketches know far less than it does of which words are translations.
func (l shortlister) compareAll(ctx context.Context, query []embed.Vector) (cosines []float32, waiting int, err error) {
	const fewSymbols = 400
	cosines, files, err := l.graph.StoredCosines(query, l.corpus.Admitted)
	if err != nil || len(files) == 0 {
		return cosines, 0, err
	}
	var missing []index.Symbol
	for _, f := range files {
		missing = append(missing, f.Symbols()...)
		if len(missing) > fewSymbols {
			return cosines, len(files), nil
		}
	}

	made, _, err := l.graph.Cosines(ctx, query, missing, l.embedder.Embed)
	if err != nil {
		return nil, 0, err
	}
	for number, admitted := range l.corpus.Admitted {
		if admitted {
			cosines[number] += made[number]
		}
	}
	return cosines, 0, nil
}

// sketch gives the symbols' sketches, and their cosines with the query's.
func (l shortlister) sketch(ctx context.Context, query []embed.Vector) (index.Sketches, []float32, error) {
	sketcher, err := l.embedder.Sketcher()
	if err != nil {
		return index.Sketches{}, nil, err
	}
	defer sketcher.Close()
	own, err := sketcher.SketchOfQuery(l.keywords.Words(), query)
	if err != nil {
		return index.Sketches{}, nil, err
	}
	sketches, err := l.graph.Sketches(ctx, sketcher, l.corpus.Admitted)
	if err != nil {
		return index.Sketches{}, nil, err
	}
	return sketches, sketches.Cosines(own), nil
}

// pick gives the symbols that promise most: at least n, and as many as the model can read in a moment.
func (l shortlister) pick(rough []float32, n int) []index.Symbol {
	const (
		definitions       = 64
		perSection        = 2 // it is longer, so it takes the place of several
		candidatesPerPick = 2 // to make up for those that their weight moves down
	)
	candidates := l.keywords.Shortlist(rough, candidatesPerPick*max(n, definitions))
	for i, c := range candidates {
		candidates[i].Score *= weightOf(l.graph.Symbol(c.Doc))
	}
	slices.SortStableFunc(candidates, func(a, b rank.Candidate) int { return cmp.Compare(b.Score, a.Score) })

	var picked []index.Symbol
	room := definitions
	for _, c := range candidates {
		if room <= 0 && len(picked) >= n {
			break
		}
		s := l.graph.Symbol(c.Doc)
		picked = append(picked, s)
		if s.Def().Kind == outline.Section {
			room -= perSection
		} else {
			room--
		}
	}
	return picked
}

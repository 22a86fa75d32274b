package memory

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/concurrent"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
	"mesh/engine/standing"
)

// spareCandidates make up for those that are dropped or moved after ranking.
const spareCandidates = 7

// search returns one store's hits, best first.
func (s *Store) search(ctx context.Context, c caller.Caller, f filter, q Query) ([]Hit, error) {
	v, err := s.view(c, f)
	if err != nil {
		return nil, err
	}
	var near nearness
	var comparing concurrent.Group // it takes about as long as the keywords
	comparing.Go(func() (err error) {
		near, err = s.compare(ctx, c, v, q)
		return err
	})
	keywords, matchErr := s.match(v, q.Query)
	if matchErr == nil {
		keywords.AddContext()
	}
	if err := errors.Join(matchErr, comparing.Wait()); err != nil {
		return nil, err
	}

	cosines := near.cosines // without the model there are none, and keywords decide alone
	if near.distances != nil {
		cosines, err = s.shortlistCosines(near, v.Corpus, keywords)
		if err != nil {
			return nil, err
		}
	}
	candidates := keywords.Best(cosines, *q.N+spareCandidates)
	memories, candidates, err := s.load(c, candidates)
	if err != nil {
		return nil, err
	}

	texts := make([]string, len(memories))
	for i, m := range memories {
		texts[i] = m.Content
	}
	verdicts := keywords.Judge(candidates, texts)

	hits := make([]Hit, len(memories))
	for i, match := range candidates {
		match.Score *= memories[i].merit(q.Branch)
		hits[i] = Hit{
			Memory:      memories[i],
			Similarity:  Share(min(1, max(match.Cosine, match.Coverage))),
			MatchReason: match.Reason(),
			match:       match,
			verdict:     verdicts[i],
		}
	}
	return s.reconcileHits(c, hits, v.Corpus)
}

// nearness is how close each memory is to a query: its cosine or, in a large store, only its distance.
type nearness struct {
	query     []embed.Vector
	cosines   []float32
	distances []uint8
}

// compare does the part of a search by meaning that needs no keywords.
func (s *Store) compare(ctx context.Context, c caller.Caller, v view, q Query) (nearness, error) {
	if s.embedder.Available() {
		if err := s.freshenVectors(ctx, c, v); err != nil {
			return nearness{}, err
		}
	}
	query, err := q.Meaning()
	if err != nil {
		return nearness{}, nil //nolint:nilerr // the reply warns that it is by keyword
	}
	if v.IsLarge() {
		return nearness{query: query, distances: s.vectors.distances(query, len(v.Admitted))}, nil
	}
	cosines, err := s.vectors.cosines(query, v.Admitted)
	return nearness{cosines: cosines}, err
}

// shortlistCosines are zero for the memories whose signs and words show that they cannot come first.
func (s *Store) shortlistCosines(near nearness, corpus rank.Corpus, keywords *rank.Keywords) ([]float32, error) {
	const shortlisted = 1024
	nums := append(nearest(near.distances, corpus.Admitted, shortlisted, keywords.Boost()), keywords.RequiredDocs()...)
	slices.Sort(nums)
	nums = slices.Compact(nums)
	found, err := s.vectors.cosinesOf(near.query, nums)
	if err != nil {
		return nil, err
	}
	cosines := make([]float32, len(corpus.Admitted))
	for i, num := range nums {
		cosines[num] = found[i]
	}
	return cosines, nil
}

// freshenVectors loads new vectors. If a few memories still lack theirs, it makes them.
func (s *Store) freshenVectors(ctx context.Context, c caller.Caller, v view) error {
	if err := s.vectors.refresh(c, v.lastChunk); err != nil {
		return err
	}
	if c.ReadOnly || !s.fillFew(ctx, v.unembedded) {
		return nil
	}
	return s.vectors.refresh(c, math.MaxInt64)
}

// load reads the candidates' memories, and drops any that c has just lost the right to see.
func (s *Store) load(c caller.Caller, candidates []rank.Candidate) (memories []Memory, kept []rank.Candidate, err error) {
	nums := make([]int64, len(candidates))
	for i, candidate := range candidates {
		nums[i] = int64(candidate.Doc)
	}
	rows, err := queryMemories(s.db, "WHERE num IN (SELECT value FROM json_each(?)) AND "+current(c), store.List(nums))
	if err != nil {
		return nil, nil, err
	}
	for i, num := range nums {
		if at := slices.IndexFunc(rows, func(m Memory) bool { return m.num == num }); at >= 0 {
			memories = append(memories, rows[at])
			kept = append(kept, candidates[i])
		}
	}
	return memories, kept, nil
}

// merit is the factor by which what is known of a memory tilts its score. Having been an answer before is no part of it.
func (m Memory) merit(branch string) float32 {
	const (
		base              = 0.8
		confidenceWeight  = 0.2
		repeatWeight      = 0.02 // for each doubling
		maxRepeats        = 7
		otherBranchWeight = 0.08
		abandonedWeight   = 0.08
		verifiedWeight    = 0.01
	)
	merit := base + confidenceWeight*float64(m.EffectiveConfidence) + repeatWeight*math.Log2(float64(1+min(m.Repeats, maxRepeats)))
	if m.isForeignTo(branch) {
		merit -= otherBranchWeight
	}
	if m.landing == standing.Abandoned {
		merit -= abandonedWeight
	}
	if m.Verified {
		merit += verifiedWeight
	}
	return float32(merit)
}

// reconcileHits orders hits, and puts the sides of a conflict together, newest first.
func (s *Store) reconcileHits(c caller.Caller, hits []Hit, corpus rank.Corpus) ([]Hit, error) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.verdict, a.verdict), byScore(a, b)) })
	admit := func(m Memory) bool { return int(m.num) < len(corpus.Admitted) && corpus.Admitted[m.num] }
	memories, places, err := s.reconcile(c, memoriesOf(hits), admit)
	if err != nil {
		return nil, err
	}

	out := make([]Hit, len(memories))
	for i, m := range memories {
		out[i] = hits[places[i]]
		out[i].Memory = m
		if own := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == m.ID }); own >= 0 {
			out[i].Similarity = hits[own].Similarity
			out[i].MatchReason = hits[own].MatchReason
		} else if m.Contradicts != "" && m.ContradictedBy == "" {
			out[i].MatchReason = "newer than a match that it contradicts"
		} else {
			out[i].MatchReason = "in conflict with a match"
		}
	}
	return out, nil
}

func byScore(a, b Hit) int { return cmp.Compare(b.match.Score, a.match.Score) }

package memory

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// spare candidates make up for those that are dropped or moved after ranking.
const spare = 5

// search returns one store's hits, best first.
func (s *Store) search(ctx context.Context, c caller.Caller, f filter, q Query, meaning embed.Pending) ([]Hit, error) {
	v, err := s.view(c, f)
	if err != nil {
		return nil, err
	}
	var loading errgroup.Group // in a new process, the vectors take as long to read as the keywords
	if s.embedder.Available() {
		loading.Go(func() error { return s.freshenVectors(ctx, c, v) })
	}
	keywords, err := s.match(v, q.Query)
	if err := errors.Join(err, loading.Wait()); err != nil {
		return nil, err
	}
	var cosines []float32
	if query, err := meaning(); err == nil {
		cosines = s.cosines(query, v.Corpus, keywords)
	}
	candidates := keywords.Best(cosines, max(*q.N+spare, rank.RerankDepth))
	memories, candidates, err := s.load(c, candidates)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(memories))
	for i, m := range memories {
		texts[i] = m.Content
	}
	verdicts := keywords.Judge(candidates, texts)
	if depth := min(len(candidates), rank.RerankDepth); !q.hurried && rank.NeedsRerank(candidates) && slices.Contains(verdicts, rank.Likely) {
		rank.Rerank(ctx, s.embedder, q.Query, candidates[:depth], texts)
		verdicts = keywords.Judge(candidates, texts)
	}
	hits := make([]Hit, len(memories))
	for i, match := range candidates {
		match.Score *= memories[i].merit(q.Branch)
		hits[i] = Hit{Memory: memories[i], Similarity: Share(min(1, max(match.Cosine, match.Coverage))),
			MatchReason: match.Reason(), match: match, verdict: verdicts[i]}
	}
	return s.settleHits(c, hits, v.Corpus)
}

// cosines are zero, in a large store, for the memories whose signs and words show that they cannot come first.
func (s *Store) cosines(query []embed.Vector, field rank.Corpus, keywords *rank.Keywords) []float32 {
	const shortlisted = 1024
	if field.Size <= rank.Exhaustive {
		return s.vectors.cosines(query, field.Admitted)
	}
	nums := append(s.vectors.nearest(query, field.Admitted, shortlisted, keywords.Boost()), keywords.RequiredDocs()...)
	cosines := make([]float32, len(field.Admitted))
	s.vectors.cosinesOf(query, nums, func(num int, cosine float32) { cosines[num] = cosine })
	return cosines
}

// freshenVectors loads new vectors. If a few memories still lack theirs it makes them first,
// so that the answer is the same with or without a sidecar.
func (s *Store) freshenVectors(ctx context.Context, c caller.Caller, v view) error {
	if v.unembedded > 0 && v.unembedded <= fillBatch && !c.ReadOnly {
		_, _ = s.fillSome(ctx, s.embedder.Embed, bestEffort) // they are still found by keyword
		v.lastChunk = math.MaxInt64
	}
	return s.vectors.refresh(s.db, v.lastChunk)
}

// load reads the candidates' memories, and drops any that c has just lost the right to see.
func (s *Store) load(c caller.Caller, candidates []rank.Candidate) (memories []Memory, kept []rank.Candidate, err error) {
	nums := make([]int64, len(candidates))
	for i, candidate := range candidates {
		nums[i] = int64(candidate.Doc)
	}
	rows, err := store.All(s.db, scanMemory, selectMemory+"WHERE num IN (SELECT value FROM json_each(?)) AND "+current(c), store.List(nums))
	for i, num := range nums {
		if at := slices.IndexFunc(rows, func(m Memory) bool { return m.num == num }); at >= 0 {
			memories, kept = append(memories, rows[at]), append(kept, candidates[i])
		}
	}
	return memories, kept, err
}

// merit tilts a hit's score by what is known of the memory. Having been an answer before is no part of it.
func (m Memory) merit(branch string) float32 {
	merit := 0.8 + 0.2*float64(m.EffectiveConfidence) + 0.02*math.Log2(float64(1+min(m.Repeats, 7)))
	if m.isForeignTo(branch) {
		merit -= 0.08
	}
	if m.Verified {
		merit += 0.01
	}
	return float32(merit)
}

// settleHits orders hits, folds twins, and puts the newer side of a conflict ahead of the older.
func (s *Store) settleHits(c caller.Caller, hits []Hit, field rank.Corpus) ([]Hit, error) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.verdict, a.verdict), byScore(a, b)) })
	ranked := make([]Memory, len(hits))
	for i, hit := range hits {
		ranked[i] = hit.Memory
	}
	settled, from, err := s.oneTruth(c, ranked, func(m Memory) bool { return int(m.num) < len(field.Admitted) && field.Admitted[m.num] })
	out := make([]Hit, len(settled))
	for i, m := range settled {
		out[i] = hits[from[i]]
		if own := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == m.ID }); own >= 0 {
			out[i].Similarity, out[i].MatchReason = hits[own].Similarity, hits[own].MatchReason
		} else {
			out[i].MatchReason = "newer than a match that it contradicts"
		}
		out[i].Memory = m
	}
	return out, err
}

func byScore(a, b Hit) int { return cmp.Compare(b.match.Score, a.match.Score) }

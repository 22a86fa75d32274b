package rank

import (
	"context"

	"golang.org/x/sync/errgroup"

	"mesh/engine/embed"
)

const (
	// RerankDepth is how many candidates a second look compares.
	RerankDepth = 12
	// Below this score, the order among the best is little better than a guess.
	unsureScore      = 0.45
	secondLookWeight = 1.5
)

// NeedsRerank reports whether candidates, best first, are many and all weak.
func NeedsRerank(candidates []Candidate) bool {
	return len(candidates) > 3 && candidates[0].Cosine > 0 && candidates[0].Score < unsureScore && candidates[0].Coverage < 0.5
}

// Rerank rescores candidates by how well each token of the query finds a partner in their
// texts. That sees what one vector for a whole sentence blurs, at the price of running the model
// on every text, so it is kept for when NeedsRerank. If the model fails, the scores stay as they are.
func Rerank(ctx context.Context, embedder *embed.Embedder, query string, candidates []Candidate, texts []string) {
	asked, err := embedder.EmbedTokens(ctx, query)
	if err != nil {
		return
	}
	fits := make([]float32, len(candidates))
	var looking errgroup.Group
	for i := range candidates {
		looking.Go(func() error {
			offered, err := embedder.EmbedTokens(ctx, texts[i])
			for _, token := range asked {
				var best float32
				for _, partner := range offered {
					best = max(best, embed.Similarity(token, partner))
				}
				fits[i] += best / float32(len(asked))
			}
			return err
		})
	}
	if looking.Wait() != nil {
		return
	}
	var mean float32
	for _, fit := range fits {
		mean += fit / float32(len(fits))
	}
	for i := range candidates {
		gain := secondLookWeight * (fits[i] - mean)
		candidates[i].Score += gain
		candidates[i].gain = gain
	}
}

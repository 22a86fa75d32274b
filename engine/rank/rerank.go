package rank

import (
	"context"

	"golang.org/x/sync/errgroup"

	"mesh/engine/embed"
)

// RerankDepth is how many candidates are worth the price of Rerank.
const RerankDepth = 12

// NeedsRerank reports whether candidates, best first, are many and all weak.
func (k *Keywords) NeedsRerank(candidates []Candidate) bool {
	const (
		few          = 3
		goodCoverage = 0.5
	)
	if len(candidates) <= few {
		return false
	}
	best := candidates[0]
	return best.Cosine > 0 && best.Score < k.calibration.RerankBelow && best.Coverage < goodCoverage
}

// Rerank rescores candidates by how well each token of the query finds a partner in their
// texts. That sees what one vector for a whole sentence blurs, at the price of running the model
// on every text, so it is kept for when NeedsRerank. If the model fails, the scores stay as they are.
func Rerank(ctx context.Context, embedder *embed.Embedder, query string, candidates []Candidate, texts []string) {
	queryTokens, err := embedder.EmbedTokens(ctx, query)
	if err != nil {
		return
	}
	fits := make([]float32, len(candidates))
	var group errgroup.Group
	for i := range candidates {
		group.Go(func() error {
			textTokens, err := embedder.EmbedTokens(ctx, texts[i])
			if err != nil {
				return err
			}
			fits[i] = maxSim(queryTokens, textTokens)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return
	}

	var mean float32
	for _, fit := range fits {
		mean += fit / float32(len(fits))
	}
	weight := embedder.Calibration().RerankWeight
	for i := range candidates {
		gain := weight * (fits[i] - mean)
		candidates[i].Score += gain
		candidates[i].rerankGain = gain
	}
}

// maxSim is the mean, over a query's tokens, of the cosine to the closest token of a text.
func maxSim(query, text []embed.Vector) float32 {
	var mean float32
	for _, token := range query {
		var best float32
		for _, partner := range text {
			best = max(best, embed.Similarity(token, partner))
		}
		mean += best / float32(len(query))
	}
	return mean
}

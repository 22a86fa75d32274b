package lesson

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"
	"unicode"

	"mesh/engine/embed"
)

// classifier is a logistic regression on a prompt's vector. TestTheClassifierFitsItsExamples makes it from the examples in testdata.
type classifier struct {
	Model   string
	Bias    float32
	Weights [embed.Dim]float32
}

//go:embed classifier.json
var classifierJSON []byte

// The log-odds from which a prompt's meaning is a weak sign of a correction, and a plain one.
const (
	weakOdds  = 0
	plainOdds = 1.2
)

// evidenceOfMeaning is zero without the model that the classifier was made for, and for a text that it cannot read.
func evidenceOfMeaning(ctx context.Context, embedder *embed.Embedder, text string) int {
	const minWords = 3 // "yes" and "go on" are not worth the model's time
	if len(strings.Fields(text)) < minWords || embedder.Calibration().LatinOnly && !isMostlyLatin(text) {
		return 0
	}
	var c classifier
	if err := json.Unmarshal(classifierJSON, &c); err != nil || c.Model != embedder.ID() {
		return 0
	}
	vectors, err := embedder.Embed(ctx, text)
	if err != nil { // `mesh status` says why
		return 0
	}
	switch odds := c.logOdds(vectors[0].Floats()); {
	case odds >= plainOdds:
		return enoughEvidence
	case odds >= weakOdds:
		return weakEvidence
	}
	return 0
}

func (c *classifier) logOdds(vector *[embed.Dim]float32) float32 {
	odds := c.Bias
	for i, weight := range c.Weights {
		odds += weight * vector[i]
	}
	return odds
}

func isMostlyLatin(text string) bool {
	var latin, other int
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) {
			other++
		}
	}
	return latin > 4*other
}

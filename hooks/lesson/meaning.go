package lesson

import (
	"context"
	files "embed"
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

// classifiers has a file for each model, under the model's name.
//
//go:embed classifiers
var classifiers files.FS

// The log-odds from which a prompt's meaning is a weak sign of a correction, and a plain one.
const (
	weakOdds  = 0
	plainOdds = 1.2
)

// evidenceOfMeaning is zero without a model that has a classifier, and for a text that it cannot read.
func evidenceOfMeaning(ctx context.Context, embedder *embed.Embedder, text string) int {
	const minWords = 3 // "yes" and "go on" are not worth the model's time
	if len(strings.Fields(text)) < minWords || embedder.Calibration().LatinOnly && !isMostlyLatin(text) {
		return 0
	}
	c, err := classifierFor(embedder.Model())
	if err != nil || c.Model != embedder.ID() {
		return 0
	}
	vectors, err := embedder.Embed(ctx, text)
	if err != nil || embed.ModelOf(vectors) != c.Model { // `mesh status` says why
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

func classifierFor(model embed.Model) (c classifier, err error) {
	data, err := classifiers.ReadFile(classifierFile(model))
	if err != nil {
		return c, err
	}
	err = json.Unmarshal(data, &c)
	return c, err
}

func classifierFile(model embed.Model) string { return "classifiers/" + model.Name + ".json" }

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

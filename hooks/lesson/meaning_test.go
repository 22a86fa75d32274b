package lesson

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"mesh/engine/embed"
)

var update = flag.Bool("update", false, "make the classifiers again from the examples in testdata")

func newEmbedder(t *testing.T) *embed.Embedder { return embedderOf(t, "") }

func embedderOf(t *testing.T, model string) *embed.Embedder {
	t.Helper()
	embedder := embed.New(embed.Options{Home: t.TempDir(), Models: os.Getenv("MESH_MODELS"), Model: model})
	if !embedder.Available() {
		t.Fatal("this test needs the model: run `make test`, or set MESH_MODELS to its folder")
	}
	t.Cleanup(func() { embedder.Close() })
	return embedder
}

type example struct {
	vector       *[embed.Dim]float32
	isCorrection bool
}

// readExamples embeds the prompts in testdata, which a model wrote and labelled.
func readExamples(t *testing.T, embedder *embed.Embedder) (examples []example) {
	t.Helper()
	for _, name := range []string{"corrections", "ordinary"} {
		data, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			vectors, err := embedder.Embed(t.Context(), ownWords(line))
			if err != nil {
				t.Fatal(err)
			}
			examples = append(examples, example{vectors[0].Floats(), name == "corrections"})
		}
	}
	return examples
}

// fit finds the classifier by gradient descent, with a penalty on large weights.
func fit(examples []example) (c classifier) {
	const rounds, rate, biasRate, penalty = 500, 8, 1, 0.001
	for range rounds {
		var slope classifier
		for _, e := range examples {
			miss := float32(1 / (1 + math.Exp(-float64(c.logOdds(e.vector)))))
			if e.isCorrection {
				miss--
			}
			miss /= float32(len(examples))
			slope.Bias += miss
			for i, x := range e.vector {
				slope.Weights[i] += miss * x
			}
		}
		c.Bias -= biasRate * slope.Bias
		for i := range c.Weights {
			c.Weights[i] -= rate * (slope.Weights[i] + penalty*c.Weights[i])
		}
	}
	return c
}

func TestTheClassifierFitsItsExamples(t *testing.T) { checkClassifier(t, newEmbedder(t)) }

func checkClassifier(t *testing.T, embedder *embed.Embedder) {
	file := classifierFile(embedder.Model())
	examples := readExamples(t, embedder)
	fitted := fit(examples)
	if *update {
		fitted.Model = embedder.ID()
		writeClassifier(t, file, fitted)
		return
	}

	kept, err := classifierFor(embedder.Model())
	if err != nil || kept.Model != embedder.ID() {
		t.Fatalf("%s is for the model %q: run this test with -update (%v)", file, kept.Model, err)
	}
	var apart float64
	for _, e := range examples {
		apart += math.Abs(float64(kept.logOdds(e.vector)-fitted.logOdds(e.vector))) / float64(len(examples))
	}
	const tolerance = 0.1 // processors round the model's arithmetic differently
	if apart > tolerance {
		t.Errorf("%s is %.2f from what the examples give: run this test with -update", file, apart)
	}
}

func writeClassifier(t *testing.T, file string, c classifier) {
	t.Helper()
	for i, weight := range c.Weights {
		c.Weights[i] = float32(math.Round(float64(weight)*1000) / 1000)
	}
	data, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, append(data, '\n'), 0o644); err != nil {
		t.Fatal(err)
	}
}

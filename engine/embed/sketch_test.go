package embed

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func sketchOf(t *testing.T, e *Embedder, words ...WeightedWord) Vector {
	t.Helper()
	sketcher, err := e.Sketcher()
	must(t, err)
	defer sketcher.Close()
	sketch, err := sketcher.Sketch(words)
	must(t, err)
	return sketch
}

// checkSketches holds a model's sketches to what a search needs of them.
func checkSketches(t *testing.T, o Options) {
	e := open(t, o)
	word := func(text string) Vector { return sketchOf(t, e, WeightedWord{text, 1}) }
	pairs := [][2]string{{"picture", "image"}, {"delete", "remove"}, {"error", "failure"}, {"buy", "purchase"}}
	for i, pair := range pairs {
		other := pairs[(i+1)%len(pairs)][1]
		near := Similarity(word(pair[0]), word(pair[1]))
		far := Similarity(word(pair[0]), word(other))
		if near <= far {
			t.Errorf("%s is at %.2f from %s, and at %.2f from %s", pair[0], near, pair[1], far, other)
		}
	}

	mixed := sketchOf(t, e, WeightedWord{"picture", 1}, WeightedWord{"delete", 5})
	if Similarity(mixed, word("delete")) <= Similarity(mixed, word("picture")) {
		t.Error("the heavier word does not count for more")
	}
	if got := Similarity(sketchOf(t, e), word("picture")); got != 0 {
		t.Errorf("a sketch of no words is at %v from another", got)
	}
	if got := Similarity(word("\u200b"), word("picture")); math.IsNaN(float64(got)) {
		t.Error("a word without pieces spoils a sketch")
	}
	if e.Loaded() {
		t.Error("the model was loaded")
	}
}

func TestSketches(t *testing.T) { checkSketches(t, installed(t)) }

func TestAQuerysVectorSteersItsSketch(t *testing.T) {
	e := open(t, installed(t))
	sketcher, err := e.Sketcher()
	must(t, err)
	defer sketcher.Close()
	words := []WeightedWord{{"bank", 1}}
	steered := func(query string) Vector {
		sketch, err := sketcher.SketchOfQuery(words, vectorsOf(t, e, query))
		must(t, err)
		return sketch
	}
	water := sketchOf(t, e, WeightedWord{"water", 1})
	if Similarity(steered("the muddy bank of a river"), water) <= Similarity(steered("a loan from the bank"), water) {
		t.Error("the query's meaning does not count")
	}

	ofAnotherModel := []Vector{vectorsOf(t, e, "a river")[0].MadeBy("another")}
	sketch, err := sketcher.SketchOfQuery(words, ofAnotherModel)
	must(t, err)
	if !bytes.Equal(sketch, sketchOf(t, e, words...)) {
		t.Error("another model's vector counts")
	}
}

func TestSketchesOfAnExportWithFloats(t *testing.T) {
	const rows, piece = 4096, 3899
	values := make([]float32, rows*Dim)
	values[piece*Dim+7] = 2
	graph := message{}.bytes(graphInitializer, floatTensor(make([]float32, Dim), Dim)).bytes(graphInitializer, floatTensor(values, rows, Dim))

	sketch := sketchOf(t, withWeights(t, message{}.bytes(modelGraph, graph)), WeightedWord{"dog", 1})
	if got := sketch.Floats()[7]; got < 0.99 {
		t.Errorf("the sketch has %v of its piece's row", got)
	}
}

func TestAFileWithoutATableMakesNoSketches(t *testing.T) {
	for _, weights := range []string{"", "not a model", string(read(t, Locate(installed(t)).Model)[:1<<20])} {
		_, err := withWeights(t, []byte(weights)).Sketcher()
		if err == nil || !strings.Contains(err.Error(), ".onnx") {
			t.Errorf("%d bytes give the error %v", len(weights), err)
		}
	}
}

func withWeights(t *testing.T, weights []byte) *Embedder {
	o := Options{Home: t.TempDir(), Models: filepath.Join(t.TempDir(), "models")}
	copyModel(t, o)
	must(t, os.WriteFile(Locate(o).Model, weights, 0o600))
	return open(t, o)
}

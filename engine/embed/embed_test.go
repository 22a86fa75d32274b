package embed

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
)

func TestVectorsMatchPython(t *testing.T) {
	// Another pin makes the Embedder run the export's own graph.
	other := Options{Home: t.TempDir()}
	copyModel(t, other)
	const modelDocString = 6
	export := message(read(t, Locate(other).Model)).text(modelDocString, "another export")
	must(t, os.WriteFile(Locate(other).Model, export, 0o600))
	other.ModelSHA256 = hash(export)

	pinned, overridden := open(t, installed(t)), open(t, other)
	if pinned.ID() != miniLM().id || overridden.ID() == miniLM().id {
		t.Errorf("ids are %q and %q", pinned.ID(), overridden.ID())
	}
	for _, e := range []*Embedder{pinned, overridden} {
		for _, c := range references(t) {
			if c.Int8 == nil {
				continue
			}
			v := vectorsOf(t, e, c.Text)[0]
			toInt8, toFP32 := Similarity(v, quantize(c.Int8)), Similarity(v, quantize(c.FP32))
			// Rounding to 8 bits at each layer makes two int8 runs on different
			// kernels differ from each other about as much as from fp32.
			if min(toInt8, toFP32) < 0.97 {
				t.Errorf("%s, %q: cosine %v to int8 and %v to fp32", e.ID(), c.Text, toInt8, toFP32)
			}
		}
	}
}

func TestSimilarityIsTheCosineAtAnyAlignment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for offset := range 64 {
		var a, b [Dim]float32
		var ab, aa, bb float64
		for i := range Dim {
			x := random.NormFloat64()
			y := x*float64(offset-32)/16 + random.NormFloat64()
			a[i], b[i] = float32(x), float32(y)
			ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
		}
		packed := Vector(append(make([]byte, offset), quantize(&b)...)[offset:])
		if got, want := Similarity(quantize(&a), packed), ab/math.Sqrt(aa*bb); math.Abs(float64(got)-want) > 0.003 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if zero := quantize(&[Dim]float32{}); Similarity(zero, zero) != 0 {
		t.Error("the zero vector is similar to something")
	}
}

func TestTheEndOfALongTextIsFound(t *testing.T) {
	e := open(t, installed(t))
	vectors, query := vectorsOf(t, e, longText()), vectorsOf(t, e, "which port does the database use")[0]
	if first, last := Similarity(query, vectors[0]), Similarity(query, vectors[len(vectors)-1]); first > 0.2 || last < 0.35 {
		t.Errorf("the first window scores %v and the last %v", first, last)
	}
}

func TestConcurrentUseAndUnloading(t *testing.T) {
	e := open(t, installed(t))
	want := vectorsOf(t, e, "one text")
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			for range 5 {
				if got, err := e.embed(t.Context(), "one text", lane(i)%lanes); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("other vectors, or %v", err)
				}
			}
			e.Unload()
		})
	}
	group.Wait()
	if e.Loaded() {
		t.Error("still loaded")
	}
}

func TestCancelledCallLoadsNothing(t *testing.T) {
	e := open(t, installed(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Embed(ctx, "text"); !errors.Is(err, context.Canceled) || e.Loaded() {
		t.Errorf("got %v, loaded %v", err, e.Loaded())
	}
}

func TestALaterSetupIsNoticed(t *testing.T) {
	o := Options{Home: t.TempDir()}
	e := open(t, o)
	if _, err := e.Embed(t.Context(), "text"); !errors.Is(err, ErrUnavailable) || e.Available() || len(Locate(o).Missing) != 3 {
		t.Fatalf("got %v with %v missing", err, Locate(o).Missing)
	}
	if entries, _ := os.ReadDir(o.Home); len(entries) > 0 {
		t.Errorf("created %v", entries)
	}
	copyModel(t, o)
	if !e.Available() || len(vectorsOf(t, e, "text")) != 1 {
		t.Error("the model was not noticed")
	}
}

func TestDamageIsAClearError(t *testing.T) {
	vectorsOf(t, open(t, installed(t)), "start the runtime from the real folder")
	o := Options{Home: t.TempDir()}
	copyModel(t, o)
	e, in := open(t, o), Locate(o)
	for _, path := range []string{in.Model, in.Vocabulary} {
		whole := read(t, path)
		flipped := slices.Clone(whole)
		flipped[len(whole)/2] ^= 1
		for _, content := range [][]byte{nil, whole[:len(whole)/2], flipped, []byte("<html>Sign in</html>")} {
			must(t, os.WriteFile(path, content, 0o600))
			_, err := e.Embed(t.Context(), "text")
			wantAdvice(t, err, path+" is damaged")
		}
		must(t, os.WriteFile(path, whole, 0o600))
	}

	vectorsOf(t, e, "loaded")
	must(t, os.Truncate(in.Model, 100))
	_, err := e.Embed(t.Context(), "cut short while loaded")
	wantAdvice(t, err, "is damaged")
}

// A change of id makes every store embed its memories again.
func TestMiniLMKeepsTheIDOfItsStoredVectors(t *testing.T) {
	if got := miniLM().id; got != "all-MiniLM-L6-v2/int8/1" {
		t.Errorf("the id is %q", got)
	}
}

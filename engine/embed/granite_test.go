//go:build models

package embed

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "make the centres again, after which each model needs a new id")

func forEachGranite(t *testing.T, test func(t *testing.T, m model, o Options)) {
	for _, m := range []model{graniteEnglish(), graniteMultilingual()} {
		t.Run(m.Name, func(t *testing.T) {
			o := installed(t)
			o.Model = m.Name
			if !Locate(o).Complete() {
				t.Fatal("MESH_MODELS must have every model; `make test-models` sees to that")
			}
			test(t, m, o)
		})
	}
}

func graniteReferences(t *testing.T, m model) (all []reference) {
	must(t, json.Unmarshal(read(t, filepath.Join("testdata", m.Name+".json")), &all))
	return all
}

func TestGraniteTokensMatchHuggingFace(t *testing.T) {
	forEachGranite(t, func(t *testing.T, m model, o Options) {
		tokens, err := loadTokenizer(m, Locate(o).Vocabulary)
		must(t, err)
		for _, c := range graniteReferences(t, m) {
			if got := tokens.tokenize(c.Text); !slices.Equal(got, c.IDs) {
				t.Errorf("%q:\n got %v\nwant %v", c.Text, got, c.IDs)
			}
		}
		if got, want := tokens.tokenize("da\xfftabase\xc3"), tokens.tokenize("database"); !slices.Equal(got, want) {
			t.Errorf("invalid UTF-8 gives %v, want %v", got, want)
		}
	})
}

func TestGraniteVectorsMatchTransformers(t *testing.T) {
	forEachGranite(t, func(t *testing.T, m model, o Options) {
		e := open(t, o)
		for _, c := range graniteReferences(t, m) {
			if c.FP32 == nil {
				continue
			}
			got := vectorsOf(t, e, c.Text)[0]
			cosine := Similarity(got, quantize(centred(c.FP32, e.model.Load().centre)))
			t.Logf("%.4f for %d tokens", cosine, len(c.IDs))
			if cosine < 0.97 || got.Model() != m.id {
				t.Errorf("%q: cosine %v, by %q", c.Text, cosine, got.Model())
			}
		}
	})
}

// The centre is the mean of some texts' vectors. A model wrote the texts, on many subjects, and each model takes those that it reads.
func TestGraniteCentresAreTheMeanOfTheirTexts(t *testing.T) {
	forEachGranite(t, func(t *testing.T, m model, o Options) {
		loaded, err := loadModel(o, m)
		must(t, err)
		defer loaded.session.Destroy() //nolint:errcheck // fails only when called twice
		texts := slices.Collect(strings.Lines(string(read(t, "testdata/centre-english.txt"))))
		if m.Multilingual {
			texts = slices.AppendSeq(texts, strings.Lines(string(read(t, "testdata/centre-other.txt"))))
		}

		var mean, origin [Dim]float32
		for _, text := range texts {
			states, err := loaded.run(loaded.tokenizer.tokenize(strings.TrimSpace(text)))
			must(t, err)
			for i, x := range centred(m.pool(states), &origin) {
				mean[i] += x / float32(len(texts))
			}
		}
		if *update {
			writeCentre(t, m, mean)
		} else if cosine := Similarity(quantize(&mean), quantize(loaded.centre)); cosine < 0.998 {
			t.Errorf("the centre has a cosine of %v with the mean", cosine)
		}
	})
}

func writeCentre(t *testing.T, m model, centre [Dim]float32) {
	for i, x := range centre {
		centre[i] = float32(math.Round(float64(x)*1e4) / 1e4)
	}
	data, err := json.Marshal(centre)
	must(t, err)
	must(t, os.WriteFile(filepath.Join("centres", m.Name+".json"), append(data, '\n'), 0o644))
}

func TestGraniteFindsTheEndOfALongText(t *testing.T) {
	forEachGranite(t, func(t *testing.T, _ model, o Options) {
		e := open(t, o)
		vectors := vectorsOf(t, e, longText())
		query := vectorsOf(t, e, "which port does the database use")[0]
		first, last := Similarity(query, vectors[0]), Similarity(query, vectors[len(vectors)-1])
		if first > 0.15 || last < 0.3 {
			t.Errorf("the first window scores %v and the last %v", first, last)
		}
	})
}

func TestGraniteDamageIsAClearError(t *testing.T) {
	forEachGranite(t, func(t *testing.T, _ model, o Options) {
		whole := Locate(o)
		o.Models = t.TempDir()
		in := Locate(o)
		must(t, os.Symlink(whole.Runtime, in.Runtime))
		must(t, os.WriteFile(in.Vocabulary, read(t, whole.Vocabulary)[:1000], 0o600))
		flipped := read(t, whole.Model)
		flipped[len(flipped)/2] ^= 1
		must(t, os.WriteFile(in.Model, flipped, 0o600))
		_, err := open(t, o).Embed(t.Context(), "text")
		wantAdvice(t, err, in.Model+" is damaged")

		must(t, os.Remove(in.Model))
		must(t, os.Symlink(whole.Model, in.Model))
		_, err = open(t, o).Embed(t.Context(), "text")
		wantAdvice(t, err, in.Vocabulary+" is damaged")

		downloads, err := Downloads(o, InstallOptions{})
		if err != nil || len(downloads) != 1 || !strings.HasSuffix(downloads[0].Source, "/tokenizer.json") {
			t.Errorf("a repair would get %v (%v)", downloads, err)
		}
	})
}

func TestTheSidecarAndItsClientsFollowAChangeToGranite(t *testing.T) {
	o := installed(t)
	serve(t, o, 0)
	client := open(t, o)
	before := askSidecar(t, client, "one text", foreground)

	chosen := o
	chosen.Model = Multilingual().Name
	must(t, Choose(chosen))
	after := askSidecar(t, client, "one text", foreground)
	chosen.Home = t.TempDir()
	if want := vectorsOf(t, open(t, chosen), "one text"); !reflect.DeepEqual(after, want) {
		t.Errorf("the sidecar gives other vectors, of %q", ModelOf(after))
	}
	if ModelOf(before) != miniLM().id || Similarity(before[0], after[0]) != 0 {
		t.Errorf("%q and %q were compared", ModelOf(before), ModelOf(after))
	}
}

func TestGraniteSketches(t *testing.T) {
	forEachGranite(t, func(t *testing.T, _ model, o Options) { checkSketches(t, o) })
}

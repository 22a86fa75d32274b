package code

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mesh/engine/code/index"
	"mesh/engine/embed"
	"mesh/engine/git"
)

// warehouse is the shop with far more definitions than the model compares in one search.
func warehouse() files {
	tree := shop()
	for thing := range strings.FieldsSeq("shelf truck crate driver pallet ticket label barcode aisle ramp supplier parcel") {
		var source strings.Builder
		for verb := range strings.FieldsSeq("count move weigh clean lock list rename inspect reserve sort measure repair") {
			fmt.Fprintf(&source, "func %s_%s() {}\nfunc %[1]s_next_%[2]s() {}\nfunc %[1]s_each_%[2]s() {}\n", verb, thing)
		}
		tree["stock/"+thing+".go"] = "package stock\n" + source.String()
	}
	tree["stock/media.go"] = "package stock\nfunc DeleteImage() {}\nfunc PlaySong() {}\n"
	return tree
}

// searched is a work tree that is searched with the real model.
type searched struct {
	*testing.T
	root     string
	index    *index.Index
	embedder *embed.Embedder
}

func newSearched(t *testing.T, tree files) searched {
	s := searched{T: t, root: t.TempDir(), embedder: embed.New(embed.Options{Home: t.TempDir(), Models: os.Getenv("MESH_MODELS")})}
	if !s.embedder.Available() {
		t.Fatal("this test needs the model: run `make test`, or set MESH_MODELS to its folder")
	}
	tree.write(t, s.root)
	repo, err := git.Unversioned(s.root, filepath.Join(t.TempDir(), "empty.git"))
	check(t, err)
	s.index = index.New(t.TempDir(), repo)
	t.Cleanup(func() {
		check(t, s.index.Close())
		check(t, s.embedder.Close())
	})
	return s
}

func (s searched) search(query string) (outcome Outcome) {
	s.Helper()
	search := Search{
		Query: query, Scope: All, N: 8,
		Meaning: s.embedder.Begin(s.Context(), query), Embedder: s.embedder, Model: s.embedder.Calibration(),
	}
	check(s.T, s.index.View(s.Context(), index.Options{}, func(g *index.Graph) (err error) {
		outcome, err = search.Run(s.Context(), Linked{Graph: g})
		return err
	}))
	check(s.T, outcome.KeywordsOnly)
	if len(outcome.Hits) == 0 {
		s.Fatalf("%q finds nothing", query)
	}
	return outcome
}

func scoresOf(outcome Outcome) (scores []string) {
	for _, hit := range outcome.Hits {
		scores = append(scores, fmt.Sprint(hit.At, hit.Score, hit.Likely))
	}
	return scores
}

func TestTheFirstSearchFindsByMeaningWhatALaterOneDoes(t *testing.T) {
	s := newSearched(t, warehouse())
	const query = "throw away a photograph"
	first := s.search(query)
	expect(t, "the best hit", first.Hits[0].Name, "DeleteImage")
	expect(t, "its reason", first.Hits[0].MatchReason, "meaning")
	expect(t, "the first search made vectors", fmt.Sprint(first.MadeVectors), "true")

	again := s.search(query)
	expect(t, "the same search made vectors again", fmt.Sprint(again.MadeVectors), "false")
	check(t, s.index.FillVectors(t.Context(), s.embedder, nil))
	for _, later := range []Outcome{again, s.search(query)} {
		if !reflect.DeepEqual(scoresOf(later), scoresOf(first)) {
			t.Errorf("got %v, and at first %v", scoresOf(later), scoresOf(first))
		}
	}

	// The files of which the first search embedded a part have the rest now.
	expect(t, "a search after the fill made vectors", fmt.Sprint(s.search("fix the lorry").MadeVectors), "false")
}

func TestASearchByMeaningFollowsAnEdit(t *testing.T) {
	s := newSearched(t, warehouse())
	s.search("throw away a photograph")
	check(t, s.index.FillVectors(t.Context(), s.embedder, nil))

	files{"stock/media.go": "package stock\nfunc FeedKitten() {}\nfunc PlaySong() {}\nfunc DeleteImage() {}\n"}.write(t, s.root)
	expect(t, "the definition that moved", s.search("throw away a photograph").Hits[0].At, "stock/media.go:4")
	expect(t, "the new one", s.search("give food to the cat").Hits[0].At, "stock/media.go:2")
}

func TestAQuestionThatRunsOutOfTimeSaysSo(t *testing.T) {
	s := newSearched(t, files{"README.md": "# Photos\n\nDelete an image with the bin button.\n"})
	const query = "throw away a photograph"
	question := Question{Query: query, Meaning: s.embedder.Begin(t.Context(), query), Embedder: s.embedder, Model: s.embedder.Calibration()}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()

	err := s.index.View(t.Context(), index.Options{}, func(g *index.Graph) error {
		_, err := question.sections(late, g)
		return err
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, and want the deadline's error", err)
	}
}

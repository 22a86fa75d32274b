package memory

import (
	"fmt"
	"slices"
	"testing"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

const (
	parcels      = "Parcels are shipped by the postal service"
	aboutParcels = "who delivers the packages?"
)

// underAnotherModel gives every memory the very vector of aboutParcels, as another model might by chance.
func underAnotherModel(t *testing.T, memories int) fixture {
	f := open(t, t.TempDir(), model(t))
	texts := []string{parcels}
	for i := 1; i < memories; i++ {
		texts = append(texts, fmt.Sprint("filler", i))
	}
	f.importTexts(t.Context(), texts...)
	vectors, err := f.embedder.Embed(t.Context(), aboutParcels)
	check(t, err)
	check(t, f.db.Write(func(tx *store.Tx) error {
		for num := 1; num <= memories; num++ {
			if err := f.putVectors(tx, int64(num), []embed.Vector{vectors[0].MadeBy("another")}); err != nil {
				return err
			}
		}
		return nil
	}))
	return f
}

func (f fixture) wantUnembedded(count int) {
	f.t.Helper()
	got, err := f.Unembedded()
	if err != nil || got != count {
		f.t.Errorf("%d memories wait for a vector (%v), want %d", got, err, count)
	}
}

func TestAnotherModelsVectorsAreNeverCompared(t *testing.T) {
	const memories = chunkSpan + 5
	f := underAnotherModel(t, memories)
	f.wantUnembedded(memories)

	reader := agent
	reader.ReadOnly = true // so that the vectors stay
	got, err := Recall(t.Context(), reader, Query{Query: aboutParcels}, Source{Store: f.Store})
	if err != nil || len(got.Results)+len(got.OtherPossible) > 0 {
		t.Errorf("got %+v and %v", got, err)
	}
	if learned := f.add(aboutParcels); len(learned.Similar) > 0 {
		t.Errorf("a writer is shown %+v", learned.Similar)
	}
	f.wantUnembedded(memories)
	if found := f.ask("postal service"); !slices.Contains(found, parcels) {
		t.Errorf("keywords find %q meanwhile", found)
	}

	check(t, f.FillVectors(t.Context(), nil))
	f.wantUnembedded(0)
	want(t, f.ask(aboutParcels), aboutParcels, parcels)
}

func TestASearchEmbedsASmallStoreOfAnotherModel(t *testing.T) {
	f := underAnotherModel(t, 3)
	want(t, f.ask(aboutParcels), parcels)
	f.wantUnembedded(0)
}

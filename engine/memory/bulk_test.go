package memory

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

func (f fixture) importTexts(ctx context.Context, texts ...string) store.Counts {
	f.t.Helper()
	var arrivals []*Checked
	for _, text := range texts {
		a, err := Record{Content: text}.Check()
		check(f.t, err)
		arrivals = append(arrivals, a)
	}
	im := Import{Store: f.Store}
	check(f.t, im.Write(ctx, arrivals, func(*store.Tx) error { return nil }))
	return im.Counts
}

// interrupting acts when an import first looks whether to go on, which is while it stages.
type interrupting struct {
	context.Context
	act func()
}

func (i interrupting) Err() error {
	i.act()
	return nil
}

func TestWhatAnAgentLearnsDuringAnImportIsNotRepeated(t *testing.T) {
	f := byKeyword(t)
	counts := f.importTexts(interrupting{t.Context(), sync.OnceFunc(func() {
		f.add("Refunds take a week")
		f.add("Orders close at noon")
	})}, "Orders close at noon", "Prices include tax")
	if counts != (store.Counts{Added: 1, Present: 1}) {
		t.Errorf("got %+v", counts)
	}
	for query, text := range map[string]string{"refunds": "Refunds take a week", "orders": "Orders close at noon", "prices": "Prices include tax"} {
		if hits := f.recall(Query{Query: query}).Results; len(hits) != 1 || hits[0].Content != text {
			t.Errorf("%s found %+v", query, hits)
		}
	}
}

func TestALargeFillFindsConflicts(t *testing.T) {
	f, random := open(t, t.TempDir(), model(t)), rand.New(rand.NewPCG(1, 2))
	var filler, texts []string
	for i := range exactUpTo {
		filler = append(filler, fmt.Sprint("filler", i))
	}
	f.importTexts(t.Context(), filler...)
	check(t, f.db.Write(func(tx *store.Tx) (err error) { // random vectors spare the test the model's time
		for num := int64(1); num <= exactUpTo && err == nil; num++ {
			vector := binary.LittleEndian.AppendUint32(nil, math.Float32bits(1.0/1450))
			for range embed.Dim {
				vector = append(vector, byte(random.Uint32()))
			}
			err = f.putVectors(tx, num, []embed.Vector{embed.Vector(vector).MadeBy(f.embedder.ID())})
		}
		return err
	}))
	for i := range 2*fillBatchSize - 2 {
		texts = append(texts, fmt.Sprint("padding", i))
	}
	f.importTexts(t.Context(), slices.Concat([]string{"The upload limit is 10 MB"}, texts, []string{"The upload limit is now 25 MB"})...)
	check(t, f.FillVectors(t.Context(), nil))
	if got := f.conflicts(); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestOverwritingManyLeavesNoneOfTheOldKeywords(t *testing.T) {
	f := byKeyword(t)
	for _, animal := range []string{"quokka", "wombat"} {
		var arrivals []*Checked
		for i := range importBatch + 10 {
			a, err := Record{ID: fmt.Sprint("note", i), Content: fmt.Sprint("Feed ", animal, " ", i)}.Check()
			check(t, err)
			arrivals = append(arrivals, a)
		}
		check(t, (&Import{Store: f.Store, Overwrite: true}).Write(t.Context(), arrivals, func(*store.Tx) error { return nil }))
	}
	got, err := store.Value[string](f.db, `SELECT json_array((SELECT group_concat(term) FROM (SELECT term FROM words ORDER BY term)),
		(SELECT count(*) FROM memory_index('wombat')), (SELECT count(*) FROM memory_index_data WHERE instr(block, CAST('uokka' AS BLOB))),
		(SELECT v FROM memory_index_config WHERE k = 'secure-delete'))`)
	if want := `["feed feed,wombat wombat",510,0,1]`; got != want {
		t.Errorf("got %s, %v", got, err)
	}
	if counts := f.importTexts(t.Context(), "Feed wombat 509"); counts.Present != 1 {
		t.Errorf("a repetition gave %+v", counts)
	}
}

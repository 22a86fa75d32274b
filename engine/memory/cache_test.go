package memory

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

func phrase(rng *rand.Rand, length int) string {
	words := strings.Fields(`cache caches cached caching cachet server servers service serverless deploy deploys deployment deplyo redis
		postgres postgresql queue queued 5432 5433 getUser get_user user users 数据库 连接 резервная резервные retry retries backup`)
	picked := make([]string, length)
	for i := range picked {
		picked[i] = words[rng.IntN(len(words))]
	}
	return strings.Join(picked, " ")
}

// churn changes a store at random, as other processes would.
type churn struct {
	fixture
	elsewhere fixture
	rng       *rand.Rand
	ids       []string
}

func (c *churn) step() {
	text, kind := phrase(c.rng, 1+c.rng.IntN(4)), c.rng.IntN(8)
	if kind < 4 || len(c.ids) == 0 {
		if out := c.learn(person, Draft{Content: text, LocalOnly: kind == 0}); !out.Deduplicated {
			c.ids = append(c.ids, out.MemoryID)
		}
		return
	}
	at := max(0, len(c.ids)-1-c.rng.IntN(5))
	switch id := c.ids[at]; kind {
	case 4:
		c.update(person, Edit{MemoryID: id, Content: &text})
	case 5:
		c.update(person, Edit{MemoryID: id, Tags: []string{text}, LocalOnly: new(c.rng.IntN(2) == 0)})
	case 6:
		c.drop(id)
		c.ids = slices.Delete(c.ids, at, at+1)
	default:
		_, err := c.MoveTo(c.t.Context(), person, Ref{id}, c.elsewhere.Store)
		check(c.t, err)
		_, err = c.elsewhere.MoveTo(c.t.Context(), person, Ref{id}, c.Store)
		check(c.t, err)
	}
}

func newChurn(f fixture) *churn {
	return &churn{fixture: open(f.t, f.dir, f.embedder), elsewhere: open(f.t, f.t.TempDir(), f.embedder), rng: rand.New(rand.NewPCG(3, 4))}
}

func (f fixture) wantAsFresh(query string) {
	f.t.Helper()
	fresh := fixture{NewStore(f.db, f.embedder), f.t, f.dir}
	if got, wanted := f.recall(Query{Query: query}), fresh.recall(Query{Query: query}); !reflect.DeepEqual(got, wanted) {
		f.t.Fatalf("%q gave\n%+v\nbut a new process gives\n%+v", query, got, wanted)
	}
}

func TestALongLivedStoreAnswersAsAFreshOne(t *testing.T) {
	eitherWay(t, func(_ *testing.T, f fixture) {
		other := newChurn(f)
		for range 200 {
			other.step()
			f.wantAsFresh(phrase(other.rng, 1+other.rng.IntN(2)))
		}
	})
}

func TestDroppingPostingsChangesNoAnswer(t *testing.T) {
	const most = 60
	f := byKeyword(t)
	other := newChurn(f)
	for range 150 {
		other.add(phrase(other.rng, 4))
		f.wantAsFresh(phrase(other.rng, 2))
		f.keywords.trim(most)

		held := 0
		for _, list := range f.keywords.lists.Values() {
			held += len(list.postings) + listOverhead
		}
		if held > most || held != f.keywords.size {
			t.Fatalf("it holds %d postings, and counts %d", held, f.keywords.size)
		}
	}
}

func TestReadingWhileAnotherProcessWrites(t *testing.T) {
	eitherWay(t, func(t *testing.T, f fixture) {
		var readers sync.WaitGroup
		for seed := range uint64(3) {
			readers.Go(func() {
				rng := rand.New(rand.NewPCG(seed, 0))
				for range 60 {
					if _, err := Recall(t.Context(), agent, Query{Query: phrase(rng, 2)}, Source{Store: f.Store}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		defer readers.Wait()
		other := newChurn(f)
		for range 60 {
			other.step()
		}
		readers.Wait()
		for range 20 {
			f.wantAsFresh(phrase(other.rng, 2))
		}
	})
}

func TestHiddenMemoriesLeaveNoTraceInAnAnswer(t *testing.T) {
	f, rng := byKeyword(t), rand.New(rand.NewPCG(5, 6))
	for range 12 {
		f.add(phrase(rng, 3))
	}
	before := map[string]Recalled{}
	for range 100 {
		query := phrase(rng, 2)
		before[query] = f.recall(Query{Query: query})
	}
	for range 60 {
		f.learn(person, Draft{Content: phrase(rng, 4), LocalOnly: true})
	}
	for query, wanted := range before {
		if got := f.recall(Query{Query: query}); !reflect.DeepEqual(got, wanted) {
			t.Fatalf("%q gave\n%+v\nand before\n%+v", query, got, wanted)
		}
	}
}

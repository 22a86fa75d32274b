package memory

import (
	"testing"

	"mesh/engine/internal/store"
)

// Any text may be learned and asked for: none is syntax to the index.
func FuzzLearnAndRecall(f *testing.F) {
	for _, seed := range []string{`"retry" AND (port:80* OR -x) NEAR/2 ^a`, "parseHTTPRequest in a/b_c.go isn't v1.2.3", "注文は正午に締め切る", "We moved from Jest to Vitest, not Mocha", "İ\u0301\x00\xff"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, content, query string) {
		db, err := store.OpenEmpty(store.Project())
		check(t, err)
		defer db.Close()
		s := NewStore(db, noModel(t))
		for _, text := range []string{content, query} {
			_, learning := s.Learn(t.Context(), agent, Draft{Content: text})
			_, recalling := Recall(t.Context(), agent, Query{Query: query}, Source{Store: s})
			if store.Failed(learning) || store.Failed(recalling) {
				t.Fatal(learning, recalling)
			}
		}
	})
}

package memory

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
)

var (
	person = caller.Caller{}
	agent  = caller.Caller{Agent: "codex"}
)

// fixture is a store as one process has it open.
type fixture struct {
	*Store
	t   *testing.T
	dir string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noModel(t *testing.T) *embed.Embedder {
	return embed.New(embed.Options{Home: t.TempDir(), Models: t.TempDir()})
}

func model(t *testing.T) *embed.Embedder {
	t.Helper()
	embedder := embed.New(embed.Options{Home: t.TempDir(), Models: os.Getenv("MESH_MODELS")})
	if !embedder.Available() {
		t.Fatal("this test needs the model: run `make test`, or set MESH_MODELS to its folder")
	}
	t.Cleanup(func() { embedder.Close() })
	return embedder
}

func open(t *testing.T, dir string, embedder *embed.Embedder) fixture {
	t.Helper()
	schema := store.Project()
	schema.Expendable = true // spares the tests a sync for each write
	db, err := store.Open(filepath.Join(dir, "mesh.db"), schema)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return fixture{NewStore(db, embedder), t, dir}
}

func byKeyword(t *testing.T) fixture { return open(t, t.TempDir(), noModel(t)) }

// eitherWay runs a test on a new store, without the model and with it.
func eitherWay(t *testing.T, test func(*testing.T, fixture)) {
	t.Helper()
	t.Run("keyword", func(t *testing.T) { test(t, byKeyword(t)) })
	t.Run("model", func(t *testing.T) { test(t, open(t, t.TempDir(), model(t))) })
}

func (f fixture) learn(c caller.Caller, d Draft) Learned {
	f.t.Helper()
	for start := store.Now(); store.Now() == start; { // the order of two statements is by the millisecond
		time.Sleep(100 * time.Microsecond)
	}
	out, err := f.Learn(f.t.Context(), c, d)
	check(f.t, err)
	return out
}

func (f fixture) add(content string) Learned {
	f.t.Helper()
	return f.learn(agent, Draft{Content: content})
}

func (f fixture) update(c caller.Caller, e Edit) Updated {
	f.t.Helper()
	out, err := f.Update(f.t.Context(), c, e)
	check(f.t, err)
	return out
}

func (f fixture) drop(id string) Forgotten {
	f.t.Helper()
	out, err := f.Forget(person, Ref{id})
	check(f.t, err)
	return out
}

func (f fixture) resolve(id string, keep Keep) {
	f.t.Helper()
	check(f.t, f.Resolve(f.t.Context(), agent, Resolution{ContradictionID: id, Keep: keep, Undo: keep == unsettled}))
}

func (f fixture) recall(q Query) Recalled {
	f.t.Helper()
	out, err := Recall(f.t.Context(), agent, q, Source{Store: f.Store})
	check(f.t, err)
	return out
}

// ask gives the texts that answer a query.
func (f fixture) ask(query string) []string {
	f.t.Helper()
	return contents(f.recall(Query{Query: query}).Results)
}

func contents(hits []Hit) (all []string) {
	for _, hit := range hits {
		all = append(all, hit.Content)
	}
	return all
}

// briefed gives the texts that a brief would have.
func (f fixture) briefed() (all []string) {
	f.t.Helper()
	key, err := f.Key(agent, 50, Focus{})
	check(f.t, err)
	for _, m := range key {
		all = append(all, m.Content)
	}
	return all
}

func (f fixture) conflicts() []Contradiction {
	f.t.Helper()
	listed, err := f.Contradictions(agent, ContradictionListing{})
	check(f.t, err)
	return listed.Contradictions
}

// age moves a memory into the past.
func (f fixture) age(id string, days int) {
	f.t.Helper()
	check(f.t, f.db.Write(func(tx *store.Tx) error {
		err := tx.Exec("UPDATE memories SET created_at = created_at - ?1, confirmed_at = confirmed_at - ?1 WHERE id = ?2", days*int(day.Milliseconds()), id)
		if err != nil {
			return err
		}
		_, err = reread(tx, id)
		return err
	}))
}

func want(t *testing.T, got []string, wanted ...string) {
	t.Helper()
	if !slices.Equal(got, wanted) {
		t.Errorf("got %q, want %q", got, wanted)
	}
}

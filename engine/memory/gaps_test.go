package memory

import (
	"strings"
	"testing"

	"mesh/engine/internal/store"
)

func (f fixture) askInVain(questions ...string) {
	f.t.Helper()
	for range 2 {
		for _, question := range questions {
			f.NoteAnswer(agent, Query{Query: question}, Recalled{})
		}
	}
	check(f.t, f.FlushUsage())
}

func (f fixture) questions() []string {
	f.t.Helper()
	questions, err := store.All(f.db, func(row store.Row) (question string, err error) {
		err = row.Scan(store.Text(&question))
		return question, err
	}, "SELECT query FROM gaps")
	check(f.t, err)
	return questions
}

func TestForgettingDropsOnlyTheQuestionsThatMayQuoteIt(t *testing.T) {
	const unrelated = "who is on call for the printers"
	f := byKeyword(t)
	id := f.learn(person, Draft{Content: "The landlord is Okonkwo", Tags: []string{"eviction"}}).MemoryID
	f.update(person, Edit{MemoryID: id, Content: new("The lease ends in March")})
	f.askInVain(unrelated, "what is okonkwo's number", "are evictions legal", "where are the leases")
	f.NoteAnswer(agent, Query{Query: "call Okonkwo"}, Recalled{}) // not yet written
	f.drop(id)
	check(t, f.FlushUsage())
	want(t, f.questions(), unrelated)
	if strings.Contains(f.onDisk(), "okonkwo") {
		t.Error("the name is still there")
	}

	id = f.add("The boiler is serviced yearly").MemoryID
	f.askInVain("who made the boiler")
	check(t, f.db.Write(func(tx *store.Tx) error { // as a teammate's forgetting does
		_, err := f.Rewrite(tx, id, func() error { return tx.Exec("DELETE FROM memories WHERE id = ?", id) })
		return err
	}))
	want(t, f.questions(), unrelated)

	check(t, f.db.Write(Reindex))
	f.askInVain(unrelated)
	want(t, f.questions(), unrelated)
}

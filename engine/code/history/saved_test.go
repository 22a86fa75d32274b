package history

import (
	"reflect"
	"testing"

	"mesh/engine/internal/store"
)

// tangledRepository has a rename, a revert of a revert, a commit that is reverted twice, a bot and a deleted file.
func tangledRepository(t *testing.T) repository {
	r := newRepository(t)
	r.commit(alpha, 9, "a", "b", "gone")
	r.git("mv", "a", "é a")
	r.git("rm", "gone")
	r.commit("dependabot[bot] <bot@example.com>", 8, "b")
	r.append("b", "cached")
	r.git("commit", "-am", "Cache it", "-m", "It was too slow, because of the disk.")
	r.git("revert", "--no-edit", "HEAD")
	r.git("revert", "--no-edit", "HEAD")
	r.git("revert", "--no-edit", "HEAD~2")
	r.commit(beta, 0, "é a", "b")
	return r
}

func (r repository) isSaved(h *History) bool {
	r.Helper()
	_, isSaved, err := loadSaved(h.db, h.version)
	if err != nil {
		r.Fatal(err)
	}
	return isSaved
}

// expectAsIfRead checks that a process which finds an index under home gets what one without an index does.
func (r repository) expectAsIfRead(home string) {
	r.Helper()
	got := r.read(r.index(home))
	want := r.read(r.index(""))
	if !reflect.DeepEqual(got.commits, want.commits) || !reflect.DeepEqual(got.files, want.files) {
		r.Errorf("got  %+v\nwant %+v", got.commits, want.commits)
	}
}

func TestSavedHistoryIsTheSame(t *testing.T) {
	r := tangledRepository(t)
	home := t.TempDir()
	if first := r.read(r.index(home)); !r.isSaved(first) {
		t.Fatal("the first process saved nothing")
	}
	r.expectAsIfRead(home)
}

func TestSavedHistoryGoesWithACommit(t *testing.T) {
	r := tangledRepository(t)
	home := t.TempDir()
	server := r.index(home)
	r.read(server)
	r.git("commit", "--amend", "-m", "Other words")

	left, err := store.Value[int](r.read(server).db, "SELECT count(*) FROM saved")
	if err != nil || left != 0 {
		t.Errorf("%d saved histories have the old subject; %v", left, err)
	}
	if got := r.read(r.index(home)).commits; got[len(got)-1].subject != "Other words" {
		t.Errorf("the next process has %q", got[len(got)-1].subject)
	}
}

func TestDamagedSavedHistoryIsWorkedOutAgain(t *testing.T) {
	r := tangledRepository(t)
	home := t.TempDir()
	first := r.read(r.index(home))
	err := first.db.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE saved SET content = CAST(replace(content, 'Cache', 'Crash') AS BLOB)")
	})
	if err != nil {
		t.Fatal(err)
	}
	r.expectAsIfRead(home)
	if !r.isSaved(first) {
		t.Error("it was not saved again")
	}
}

package memory

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// diskBytes is all the bytes in the store's folder.
func (f fixture) diskBytes() (all []byte) {
	f.t.Helper()
	files, err := os.ReadDir(f.dir)
	check(f.t, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(f.dir, file.Name()))
		check(f.t, err)
		all = append(all, data...)
	}
	return all
}

// onDisk is diskBytes in lower case.
func (f fixture) onDisk() string {
	f.t.Helper()
	return strings.ToLower(string(f.diskBytes()))
}

func nonsense(rng *rand.Rand) string {
	word := make([]byte, 12)
	for i := range word {
		word[i] = "bcdfghjkmnpqrtvwxz"[rng.IntN(18)]
	}
	return string(word)
}

// Pages split and merge as a store grows, and each move can leave a copy behind.
func TestForgettingLeavesNoTraceInABusyStore(t *testing.T) {
	f, rng := byKeyword(t), rand.New(rand.NewPCG(1, 2))
	var doomed []string
	for i := range 1200 {
		words := []string{nonsense(rng), nonsense(rng), nonsense(rng), nonsense(rng)}
		d := Draft{Content: words[0] + strings.Repeat(" and so on", rng.IntN(20)), Tags: []string{words[1]}, Files: words[2:3]}
		if i%3 > 0 {
			d.Tags, doomed = append(d.Tags, "doomed"), append(doomed, words...)
		}
		if id := f.learn(agent, d).MemoryID; i%5 == 0 {
			f.update(agent, Edit{MemoryID: id, Content: &words[3]})
		}
	}
	out, err := f.ForgetTagged(person, "doomed")
	if err != nil || out.Count != 800 || len(out.Warnings) > 0 {
		t.Fatalf("got %+v, %v", out, err)
	}
	disk := f.onDisk()
	for _, word := range doomed {
		if strings.Contains(disk, word[3:]) { // the index leaves out what a term shares with the one before
			t.Errorf("%s is still there", word)
		}
	}
}

// Any connection may have cached a page with an old copy of a row, and write it again afterwards.
func TestLaterWritesBringNothingForgottenBack(t *testing.T) {
	f, rng := byKeyword(t), rand.New(rand.NewPCG(3, 4))
	processes := []fixture{f, open(t, f.dir, noModel(t))}
	wordsOf := map[string][]string{}
	var ids, forgotten []string
	for i := range 900 {
		p := processes[i/100%2]
		words := []string{nonsense(rng), nonsense(rng), nonsense(rng)}
		id := p.add(strings.Join(words, " ")).MemoryID
		wordsOf[id] = words
		ids = append(ids, id)
		switch i % 3 {
		case 1:
			disk := f.onDisk()
			for _, word := range forgotten {
				if strings.Contains(disk, word[3:]) {
					t.Errorf("%s is there after write %d", word, i)
				}
			}
		case 2:
			at := rng.IntN(len(ids))
			p.drop(ids[at])
			forgotten = wordsOf[ids[at]]
			ids = slices.Delete(ids, at, at+1)
		}
	}
}

func TestForgettingTakesEveryFormOfAWord(t *testing.T) {
	f := byKeyword(t)
	first, second := f.add("Ask the Hendersons"), f.add("Henderson signs the cheques")
	f.drop(first.MemoryID)
	f.drop(second.MemoryID)
	if strings.Contains(f.onDisk(), "henderson") {
		t.Error("the name is still there")
	}
}

func TestForgettingNamesWhatTheMemoryHadReplaced(t *testing.T) {
	f := byKeyword(t)
	old := f.add(port(5432))
	out := f.drop(f.learn(agent, Draft{Content: port(5433), Supersedes: old.MemoryID}).MemoryID)
	if len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], old.MemoryID) {
		t.Errorf("got %+v", out)
	}
	want(t, f.briefed())
	if h, err := f.History(person, Ref{old.MemoryID}); err != nil || h.Contradiction != "" {
		t.Errorf("the history offers to undo a conflict that is gone: %+v, %v", h, err)
	}
}

func TestMovingTakesTheHistoryAlong(t *testing.T) {
	from, to := byKeyword(t), byKeyword(t)
	to.add(port(5432))
	ref := Ref{from.add("Zeppelins are moored outside").MemoryID}
	from.update(agent, Edit{MemoryID: ref.MemoryID, Content: new(port(5433))})
	_, err := from.MoveTo(t.Context(), person, ref, to.Store)
	check(t, err)
	if h, err := to.History(person, ref); err != nil || len(h.Events) != 2 || strings.Contains(from.onDisk(), "zeppelin") {
		t.Errorf("got %+v, %v", h, err)
	}
	want(t, to.briefed(), port(5433), port(5432))
	_, err = to.MoveTo(t.Context(), person, ref, from.Store)
	check(t, err)
	want(t, from.ask("postgres"), port(5433))
	want(t, to.briefed(), port(5432))
}

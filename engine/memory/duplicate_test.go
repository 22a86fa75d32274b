package memory

import (
	"slices"
	"testing"

	"mesh/engine/internal/store"
)

const gentle, forced = "Stop the worker with pkill -f", "Stop the worker with pkill -F"

func TestTextsThatDifferInCodeAreBothKeptAndShown(t *testing.T) {
	eitherWay(t, func(t *testing.T, f fixture) {
		texts := []string{gentle, forced, "Lint with go vet ./", "Lint with go vet ./...", "The link carries 10 Gb", "The link carries 10 GB"}
		for _, text := range texts {
			if f.add(text).Deduplicated {
				t.Errorf("%q was discarded", text)
			}
		}
		for _, text := range texts {
			if !f.add(text).Deduplicated || !slices.Contains(f.ask(text), text) || !slices.Contains(f.briefed(), text) {
				t.Errorf("%q is stored twice or not shown: the brief has %q", text, f.briefed())
			}
		}
	})
}

func TestAStoredRewordingDoesNotHideOtherCode(t *testing.T) {
	f := byKeyword(t)
	ids := []string{f.add("Sync with rsync src").MemoryID, f.add("Sync with rsync src/").MemoryID}
	check(t, f.db.Write(func(tx *store.Tx) error {
		return tx.Exec("REPLACE INTO relations VALUES (?, 'rewording', ?, ?, '')", relationID(ids[0], ids[1]), ids[0], ids[1])
	}))
	if brief := f.briefed(); len(brief) != 2 {
		t.Errorf("the brief has %q", brief)
	}
	f.learn(agent, Draft{Content: "Nothing is synced", Supersedes: ids[0]})
	if brief := f.briefed(); !slices.Contains(brief, "Sync with rsync src/") {
		t.Errorf("the brief has %q", brief)
	}
}

func TestImportKeepsTextsThatShareAnID(t *testing.T) {
	f := byKeyword(t)
	bring := func(text string) store.Counts {
		record, err := Record{Content: text}.Check()
		check(t, err)
		im := Import{Store: f.Store}
		check(t, im.Write(t.Context(), []*Checked{record}, func(*store.Tx) error { return nil }))
		return im.Counts
	}
	for _, step := range []struct {
		text  string
		added int
	}{{gentle, 1}, {forced, 1}, {forced, 0}, {gentle + ".", 0}} {
		if counts := bring(step.text); counts.Added != step.added {
			t.Errorf("%q gave %+v", step.text, counts)
		}
	}
	if first, err := f.History(person, Ref{store.ImportedID("text:stop the worker with pkill -f")}); err != nil || first.Memory.Content != gentle {
		t.Errorf("the first text lost its id: %+v, %v", first, err)
	}
	f.drop(f.add(forced).MemoryID)
	if counts := bring(forced); counts.Forgotten != 1 {
		t.Errorf("what was forgotten gave %+v", counts)
	}
}

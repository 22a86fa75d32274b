package memory

import (
	"slices"
	"strings"
	"testing"
)

func TestASentenceOfALongMemoryIsFoundByMeaning(t *testing.T) {
	const minutes = "The meeting began late because the projector was broken. Two people joined by phone from the train. " +
		"Everyone liked the new logo, although the green is a little dark. The summer party will be in the park again. " +
		"Someone asked for better coffee in the kitchen. The plants by the window need more water than they get. " +
		"A visitor from the university is expected in autumn. The bicycle shed has a new lock. "
	const fact = "Passwords must be changed every ninety days. "
	for _, text := range []string{minutes + fact, fact + minutes} {
		f := open(t, t.TempDir(), model(t))
		f.add("Images are served from a bucket")
		f.add(text)
		want(t, f.ask("how often do I have to rotate my login secret?"), strings.TrimSpace(text))
		want(t, f.ask("which compiler flags do we set?"))
	}
}

func TestNotesHavePassagesHoweverTheyArePunctuated(t *testing.T) {
	const note, last = "Somebody asked for a shorter template for the notices that go out", "Idle accounts are erased after two years"
	for name, start := range map[string]string{
		"lines":          strings.Repeat(note+"\n", 7),
		"numbered":       strings.Repeat("1) "+note+"\n", 7),
		"semicolons":     strings.Repeat(note+"; ", 7),
		"long sentences": strings.Repeat(strings.Repeat(note+", and ", 3)+"that was all. ", 2),
	} {
		if passages := passagesOf(start + last); !slices.Contains(passages, last) {
			t.Errorf("%s gave %q", name, passages)
		}
	}
	want(t, passagesOf(strings.Repeat("2027-01-04 10:15:38 INFO worker 17 took job 4821 in 35ms\n", 10)))
}

func TestPassagesCoverTheTextAndAreFew(t *testing.T) {
	text := strings.TrimSpace(strings.Repeat("Yes. This is one more sentence of many. ", 300))
	passages := passagesOf(text)
	if len(passages) < 2 || len(passages) > maxPassages+1 || strings.Join(passages, " ") != text {
		t.Errorf("got %d passages", len(passages))
	}
	want(t, passagesOf(strings.Repeat("total += price(item)\n", 30)))
	want(t, passagesOf("A short memory. It has two sentences, and they need only the one vector."))
}

func TestASearchEmbedsOnlySoMuchText(t *testing.T) {
	f := open(t, t.TempDir(), model(t))
	long := strings.Repeat("word ", fillBatchBytes/8)
	f.importTexts(t.Context(), "first "+long, "second "+long, "third "+long)
	f.ask(aboutParcels)
	f.wantUnembedded(1)
	if !f.HasBacklog() {
		t.Error("the search did not note what it left")
	}
	f.ask(aboutParcels)
	f.wantUnembedded(0)
	if f.HasBacklog() {
		t.Error("nothing waits, and yet there is a backlog")
	}
}

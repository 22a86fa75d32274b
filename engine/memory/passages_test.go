package memory

import (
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

func TestPassagesCoverTheTextAndAreFew(t *testing.T) {
	text := strings.TrimSpace(strings.Repeat("Yes. This is one more sentence of many. ", 300))
	passages := passagesOf(text)
	if len(passages) < 2 || len(passages) > maxPassages+1 || strings.Join(passages, " ") != text {
		t.Errorf("got %d passages", len(passages))
	}
	want(t, passagesOf(strings.Repeat("total += price(item)\n", 30)))
	want(t, passagesOf("A short memory. It has two sentences, and they need only the one vector."))
}

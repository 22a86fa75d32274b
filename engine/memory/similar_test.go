package memory

import (
	"slices"
	"testing"
)

// withFacts is a store that has the model and a dozen facts on different subjects.
func withFacts(t *testing.T) fixture {
	f := open(t, t.TempDir(), model(t))
	for _, fact := range []string{
		"User avatars are stored on the local disk of the web server", "End-to-end tests are written in Cypress",
		"Refunds need a manager's approval", "The packing slip is A5 landscape", "ISBNs are normalised to 13 digits",
		"The on-call rotation changes every Monday", "Animations respect prefers-reduced-motion", "Laptops must have full disk encryption",
		"The recommendation model is retrained weekly", "Autocomplete waits for two typed characters",
		"Affiliate commissions are rounded down", "The favicon is generated from logo.svg",
	} {
		f.add(fact)
	}
	return f
}

func TestTheWriterIsShownWhatACorrectionReplaces(t *testing.T) {
	f := withFacts(t)
	for correction, older := range map[string]string{
		"Profile pictures were migrated to an S3 bucket":         "User avatars are stored on the local disk of the web server",
		"We ported the browser suite to Playwright":              "End-to-end tests are written in Cypress",
		"Suggestions are refreshed by a training run each night": "The recommendation model is retrained weekly",
	} {
		out := f.add(correction)
		i := slices.IndexFunc(out.Similar, func(s Similar) bool { return s.Content == older })
		if i < 0 || len(out.Similar) > maxSimilarToChange || out.Hint == "" || out.Similar[i].Date == "" || out.Similar[i].SourceAgent != "codex" {
			t.Fatalf("%q gave %+v", correction, out)
		}

		again := f.learn(agent, Draft{Content: correction, Supersedes: out.Similar[i].ID})
		if again.MemoryID != out.MemoryID || len(again.Similar) > 0 || slices.Contains(f.briefed(), older) {
			t.Errorf("following the hint gave %+v", again)
		}
	}
}

func TestAFactOnANewSubjectShowsNothing(t *testing.T) {
	if out := withFacts(t).add("The IBAN is checked with the mod 97 rule"); len(out.Similar) > 0 || out.Hint != "" {
		t.Errorf("got %+v", out)
	}
}

func TestARivalToolIsFoundWithoutTheModel(t *testing.T) {
	f := byKeyword(t)
	f.add("The frontend is bundled with webpack")
	if out := f.add("Vite builds everything now"); len(out.Similar) != 1 || out.Conflict != nil {
		t.Errorf("got %+v", out)
	}
}

package facts

import (
	"slices"
	"strings"
	"testing"

	"mesh/capture/transcript"
)

// pickedFrom reads each text as a transcript of its own.
func pickedFrom(t *testing.T, texts ...string) (picks []string) {
	t.Helper()
	rules := Rules{Keep: 10}
	prose := Prose{Visit: rules.Read}
	for _, text := range texts {
		if _, err := transcript.Stream(t.Context(), strings.NewReader(text), "talk.md", prose.Add); err != nil {
			t.Fatal(err)
		}
		prose.End()
	}
	for _, c := range rules.Candidates() {
		picks = append(picks, c.Content)
	}
	return picks
}

func TestPatternsAndNamesStayWhole(t *testing.T) {
	names := []string{
		"src/**/*.ts", "**/*.snap", "**/dist/**", "gen/**", "**", "*.log", "*_test.go", "**/*.{ts,tsx}", "app/[id]/page.tsx", "a/**/b/**/c",
		"__init__.py", "__tests__", "_private_", "snake_case_name", "**kwargs", "*args", "x**2", "./...", "../..", "--force", ".env.*", "pnpm",
		"`**`", "`**bold**`", "`a. b`", "``a`b. c``", "`src/**/*.ts`", "`__all__`", "`$HOME`",
	}
	for _, name := range names {
		for frame, want := range map[string]string{
			"Never change @ by hand.":               "Never change @ by hand.",
			"Always run the linter on @":            "Always run the linter on @",
			"Never mix @ with @ in one commit.":     "Never mix @ with @ in one commit.",
			"@ must never be changed by hand.":      "@ must never be changed by hand.",
			"User: @ must never be changed.":        "@ must never be changed.",
			"**User:** @ must never be changed.":    "@ must never be changed.",
			"Also, @ must never be changed.":        "@ must never be changed.",
			"* @ must never be changed.":            "@ must never be changed.",
			"**Never** change @ by **hand**.":       "Never change @ by hand.",
			"**Never change `a/**` or `b`** near @": "Never change `a/**` or `b` near @",
		} {
			text := strings.ReplaceAll(frame, "@", name)
			if got := pickedFrom(t, text); !slices.Equal(got, []string{strings.ReplaceAll(want, "@", name)}) {
				t.Errorf("%q gave %q", text, got)
			}
		}
	}
}

const (
	rule   = "Never commit generated files."
	mongo  = "User: Let's use MongoDB for orders, because the schema is loose.\nAssistant: Done.\n"
	kafka  = "User: We decided to send order events through Kafka.\nAssistant: Done.\n"
	chrome = "Assistant: Chrome crashes in CI because /dev/shm is small. The fix is `--shm-size=1g`.\n"
	chat   = "User: Add a test.\nAssistant: Added.\nUser: Push it.\nAssistant: Pushed.\n"
	limit  = "The CSV download is limited to 100 rows."
)

// Each text is picked from until the second is added, and a rule from earlier in the conversation outlasts both.
func TestWhatIsTakenBackIsNotProposed(t *testing.T) {
	for name, c := range map[string]struct{ said, then string }{
		"at once":              {"User: We decided to use Kafka. ", "Wait, scratch that.\n"},
		"in the next turn":     {kafka, "User: On second thought, leave the queue alone.\n"},
		"by giving way":        {mongo, "User: Good point.\n"},
		"by name, later":       {kafka + chat, "User: We won't use Kafka after all.\n"},
		"in lower case":        {"User: we chose redis for the cache\nAssistant: Done.\n" + chat, "User: get rid of redis\n"},
		"as a subject":         {kafka + chat, "User: Kafka is overkill for three events a day.\n"},
		"for another":          {kafka + chat, "User: Switch to SQS instead of Kafka.\n"},
		"by forgetting":        {kafka + chat, "User: Forget what I said about Kafka.\n"},
		"in a question":        {kafka + chat, "User: Can you replace Kafka with an outbox?\n"},
		"by a later choice":    {mongo + chat, "User: Let's use PostgreSQL for orders.\n"},
		"a value":              {"User: The cache runs on port 6379.\nAssistant: Done.\n" + chat, "User: Use 6380, not 6379.\n"},
		"a fix that is none":   {chrome, "User: That didn't work.\n"},
		"a refused fix":        {chrome, "User: No, revert it.\n"},
		"a fix, by a report":   {chrome, "User: Expected: a page.\nActual: nothing.\n"},
		"a symptom, after":     {"User: " + limit, " It should have every row.\n"},
		"a symptom, below":     {"User: " + limit + "\n\n", "Please fix.\n"},
		"a symptom, next turn": {"User: " + limit + "\nAssistant: Yes.\n", "User: That's a bug.\n"},
		"a symptom, by reply":  {"User: " + limit + "\n", "Assistant: That is a bug in the pager.\n"},
		"a habit as a symptom": {"User: We always get a 500 from /export.", " Why?\n"},
		"an issue form":        {"User:\n### Description\n\n" + limit + "\n\n", "### Expected Behavior\n\n```\nall rows\n```\n"},
		"a form in bold":       {"User: " + limit + "\n\n", "**To Reproduce**\n1. Click Export\n"},
		"a form that asks":     {"User: " + limit + "\n\n", "### What did you expect to see?\n\nExports must never be truncated.\n"},
	} {
		start := "User: " + rule + "\nAssistant: Noted.\n" + chat
		if got := pickedFrom(t, start+c.said); len(got) != 2 {
			t.Errorf("%s: at first there is %q", name, got)
		}
		if got := pickedFrom(t, start+c.said+c.then); !slices.Equal(got, []string{rule}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWhatStandsIsKept(t *testing.T) {
	for _, text := range []string{
		"User: " + limit + "\nAssistant: Shall I raise it?\nUser: No.\n",
		"User: " + limit + "\nAssistant: Noted.\nUser: There is a bug in the login.\n",
		"User: We chose Kafka, not RabbitMQ.\nAssistant: Done.\nUser: Get rid of RabbitMQ then.\n",
		"User: We decided to support Node 22.\nAssistant: Done.\nUser: Drop Node 18 from CI.\n",
		"User: The export is broken. " + rule + "\n",
		mongo + "User: Let's use Stripe for payments.\n",
		kafka + "User: Scratch that.\nAssistant: Undone.\n" + kafka,
		chrome + "User: Great.\n",
		"## Known bugs\n### Exports\nThe job runs every 5 minutes.\n## Limits\n" + limit,
	} {
		if got := pickedFrom(t, text); len(got) != 1 {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := pickedFrom(t, kafka, "User: Scratch that."); len(got) != 1 {
		t.Errorf("another conversation left %q", got)
	}
}

func TestOffersAndSymptomsAreNoFacts(t *testing.T) {
	for _, text := range []string{
		"Assistant: Sessions are stored in Redis on port 6380.", "_**Agent (model x)**_\n\nWe decided to use Redis.", "**Cursor**\n\n" + rule,
		"Let's use MongoDB for the orders service.", "Option B: sessions are stored in Redis.", "Rejected: we use Kafka for events.",
		"Bug: the invoice job runs every 5 minutes.", "Never fires the webhook on Safari.", "Always returned 500 for /export.",
		"Runs on port 3000 by default.",
	} {
		if got := pickedFrom(t, text); len(got) > 0 {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := picked(transcript.Person, "Implement this:\n\n# Exports\n\n## Limits\n\n"+limit); len(got) > 0 {
		t.Errorf("a pasted document gave %+v", got)
	}
}

func TestDecisionRecords(t *testing.T) {
	const lost, won = "Events are stored in Kafka.", "We decided to keep events in PostgreSQL."
	for _, record := range []string{
		"# Queue\n## Considered Options\n* LOST\n## Decision Outcome\nWON",
		"# Queue\n## Decision\nWON\n## Pros and Cons of the Options\n### Kafka\nLOST",
		"# Queue\n## Design\nWON\n## Rationale and alternatives\n### A broker\n#### How\nLOST",
		"Queue\n=====\n\nRejected Ideas\n--------------\n\nLOST\n\nDecision\n--------\n\nWON",
		"**Alternatives considered**\n\nLOST\n\n**Decision**\n\nWON",
		"We ruled out these alternatives:\n- LOST\n\nWON",
		"# One\n## Decision\nLOST\n## Status\nRejected\n# Two\n## Status\nAccepted\n## Decision\nWON",
		"## One\n- **Status:** superseded by Two\n### Decision\nLOST\n## Two\nWON",
		"# One\nLOST\n## Status: withdrawn\n# Two\nWON",
		"# One\n| Status | Proposed |\n|---|---|\n\nLOST\n# Two\nWON",
		"# One\n| Date | Status |\n|---|---|\n| May | Rejected |\n\nLOST\n# Two\nWON",
	} {
		text := strings.NewReplacer("LOST", lost, "WON", won).Replace(record)
		if got := pickedFrom(t, text); !slices.Equal(got, []string{won}) {
			t.Errorf("%q gave %q", record, got)
		}
	}
	if got := pickedFrom(t, "---\nstatus: rejected\n---\n# Queue\n"+won); len(got) > 0 {
		t.Errorf("front matter left %q", got)
	}
	const outcome = `Chosen option: "an outbox table", because we already run the database.`
	if got := pickedFrom(t, "## Decision Outcome\n\n"+outcome); !slices.Equal(got, []string{outcome}) {
		t.Errorf("the outcome gave %q", got)
	}
}

func FuzzProse(f *testing.F) {
	f.Add(kafka + chrome + "# A\n## Status\nRejected\n| a |\n**b** ``c`` İ\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range picked(transcript.Person, text) {
			if strings.Count(p.Content, "//") > strings.Count(text, "//") { // as when a glob loses its asterisks
				t.Errorf("%q came from %q", p.Content, text)
			}
		}
	})
}

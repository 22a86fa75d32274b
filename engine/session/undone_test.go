package session

import (
	"strings"
	"testing"
)

func TestASummaryKeepsWhatWasLeftUndone(t *testing.T) {
	done := "I reworked the payments. " + strings.Repeat("Each amount is checked before the gateway is called. ", 8)
	for ending, want := range map[string]string{
		"\n\nStill to do: test the refunds.": "test the refunds.",
		"Still to do: test the refunds.":     "Still to do: test the refunds.",
		"\n\n## 🚀 **Next Steps**\n\n1. Test refunds\n2. Deploy\n\nThanks.\n## Files\n- pay.go": "Test refunds; Deploy",
		"\n\n**Remaining work:**\n- refunds: no test\n\n**Changed**\n- pay.go":                 "refunds: no test",
		"\n\n### Known issues\nRefunds are slow.\n\nThat is all.":                              "Refunds are slow.",
		"\n\nTwo things are left:\n* refunds\n* taxes":                                         "refunds; taxes",
		"\n- [x] charges\n- [ ] refunds\n- ❌ taxes":                                            "refunds; taxes",
		"I didn’t get to the refunds. The rest is merged.":                                     "I didn’t get to the refunds.",
		"Two tests still fail on Windows. Lint passes.":                                        "Two tests still fail on Windows.",
		"The migration has not been run yet. You'll need to restart the worker.":               "The migration has not been run yet.; You'll need to restart the worker.",
		"\nОсталось: тесты возвратов":                                                          "тесты возвратов",
		"\n返金のテストはまだありません。":                                                                    "返金のテストはまだありません。",

		"I fixed the remaining errors, and the API still works. Nothing is left to do.": "",
		"\n\n## Remaining\nNone.":                    "",
		"\n```go\n// TODO: not implemented yet\n```": "",
		"The toggle has moved to the left.":          "",
	} {
		opening, undone, _ := strings.Cut(summaryOf(done+ending), " Left undone: ")
		if undone != want || !strings.HasPrefix(opening, "I reworked the payments.") {
			t.Errorf("%q: got %q after %q", ending, undone, opening)
		}
	}
}

func TestAShortAnswerIsItsOwnSummary(t *testing.T) {
	const answer = "Charges work. Refunds are still missing."
	if got := summaryOf(answer); got != answer {
		t.Errorf("got %q", got)
	}
}

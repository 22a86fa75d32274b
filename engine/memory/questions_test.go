package memory

import (
	"strings"
	"testing"
)

func TestTheQuestionsOfALongPrompt(t *testing.T) {
	filler := strings.Repeat("Move the header into its own component. ", 8)
	for middle, want := range map[string]string{
		"Which port does staging use? ":                        "Which port does staging use?",
		"\n- **is v1.2 still deployed, e.g. in Asia?**\n":      "- **is v1.2 still deployed, e.g. in Asia?**",
		"Also remind me how refunds are approved. ":            "Also remind me how refunds are approved.",
		"\nwhere do the fixtures live\n":                       "where do the fixtures live",
		"\n本番のポートは何番ですか？続けます。\n":                               "本番のポートは何番ですか？",
		"Why? Can you do that? ":                               "",
		"Keep `paid ? total : zero` as it is. ":                "",
		"\n```ruby\nreturn if order.paid_in_full?\n```\n":      "",
		"\nSee https://example.com/orders?page=2 for a list\n": "",
	} {
		if got := strings.Join(questionsIn(filler+middle+filler), "|"); got != want {
			t.Errorf("%q: got %q", middle, got)
		}
	}
}

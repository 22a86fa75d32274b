package rank

import (
	"strings"
	"testing"
)

func TestGistShortensOnlyALongEnglishQuery(t *testing.T) {
	request := "I’ve been asked to add a retry to the webhook (see api/hooks.go). Can you do that, and don't touch the webhook's tests or the retry limit?"
	if got, want := Gist(request), "asked add retry webhook see api/hooks.go touch webhook's tests limit"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	for _, query := range []string{
		"How do we run the tests?",
		"Was passiert mit der Rechnung, wenn der Kunde sie in der App storniert und wir sie schon an das Finanzamt geschickt haben?",
		strings.Repeat("what is it and ", 5),
	} {
		if got := Gist(query); got != query {
			t.Errorf("%q became %q", query, got)
		}
	}
}

package watcher

import (
	"log"
	"strings"
	"testing"
)

func TestAProblemIsLoggedWhenItAppears(t *testing.T) {
	var logged strings.Builder
	j := &jobs{log: log.New(&logged, "", 0)}
	for i, pass := range []struct {
		problems []string
		want     string
	}{
		{[]string{"a", "a"}, "a\n"},
		{[]string{"a", "b"}, "b\n"},
		{nil, ""},
		{[]string{"a"}, "a\n"},
	} {
		logged.Reset()
		j.report(pass.problems)
		if logged.String() != pass.want {
			t.Errorf("pass %d logged %q, want %q", i, logged.String(), pass.want)
		}
	}
}

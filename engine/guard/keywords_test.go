package guard

import (
	"strings"
	"testing"
)

func FuzzHaystack(f *testing.F) {
	f.Add("", "")
	f.Add("a", "ab")
	f.Add("log in with a token", "token")
	f.Add("abcx xbcd", "abcd")
	f.Add("пароль: x", "ароль")
	f.Fuzz(func(t *testing.T, text, word string) {
		h := haystackOf(text)
		for _, word := range []string{word, text, text[len(text)/2:], text[:len(text)/2]} {
			if got := h.has(word); got != strings.Contains(text, word) {
				t.Errorf("%q has %q: %v", text, word, got)
			}
		}
	})
}

// Package guard is the one gate that text passes before it is stored. It refuses
// what is too long or not UTF-8, removes what can hide text or drive a terminal,
// redacts secrets, and notices text that tries to give its reader orders.
package guard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits. Lengths are in characters (code points).
const (
	MaxText = 16384
	MaxTags = 64
	MaxTag  = 128
)

// Text has passed the gate. The zero value is empty text.
type Text struct {
	text    string
	secrets []string
	orders  bool
	cleaned bool
}

func (t Text) String() string { return t.text }

// Secrets lists the kinds of secret that were redacted, each once.
func (t Text) Secrets() []string { return slices.Clone(t.secrets) }

// GivesOrders reports that the text tries to command its reader, and so belongs in quarantine.
func (t Text) GivesOrders() bool { return t.orders }

// Cleaned reports that control or invisible characters were removed.
func (t Text) Cleaned() bool { return t.cleaned }

// Check passes an optional field through the gate. It never cuts, and its errors never echo s.
func Check(field, s string) (Text, error) {
	if err := admit(field, s, MaxText); err != nil {
		return Text{}, err
	}
	return Text{text: s}.scrubbed().within(field, MaxText)
}

// Require is Check for a field that may not be blank.
func Require(field, s string) (Text, error) {
	t, err := Check(field, s)
	if err == nil && t.text == "" {
		return Text{}, errBlank(field)
	}
	return t, err
}

// Verbatim is Require for text such as a diff, in which white space counts. Its limit is in bytes, and may be above MaxText.
// Line endings change only in text from which something has to be removed.
func Verbatim(field, s string, limit int) (Text, error) {
	if len(s) > limit {
		return Text{}, fmt.Errorf("%s has %d bytes, over the limit of %d KiB: send less, or the path of a file", field, len(s), limit>>10)
	}
	if err := admit(field, s, limit); err != nil {
		return Text{}, err
	}
	t, err := Text{text: s}.scrubbed().within(field, limit)
	switch blank := " \t\n"; {
	case err != nil || t.text == "":
		return Text{}, cmp.Or(err, errBlank(field))
	case t.cleaned || len(t.secrets) > 0:
		t.text = s[:len(s)-len(strings.TrimLeft(s, blank))] + t.text + s[len(strings.TrimRight(s, blank)):]
	default:
		t.text = s
	}
	return t, nil
}

// Query checks and cleans a search query. It is never stored, so it is not scanned for secrets.
func Query(s string) (string, error) {
	if err := admit("query", s, MaxText); err != nil {
		return "", err
	}
	if s, _ = clean(s); s == "" {
		return "", errBlank("query")
	}
	return s, nil
}

// Bounded passes text that Mesh did not ask for, and keeps at most maxChars of it. It never refuses.
func Bounded(s string, maxChars int) Text {
	t := bounded(s, maxChars)
	t.orders = givesOrders(t.text)
	return t
}

// Quoted is Bounded for a repository's own text, which its agents can read anyway, and which so has no quarantine.
func Quoted(s string, maxChars int) string {
	if s == "" {
		return ""
	}
	return bounded(s, maxChars).text
}

func bounded(s string, maxChars int) Text {
	// Reading past the cut lets a secret that straddles it be seen whole.
	const lookahead = 2048
	maxChars = max(0, min(maxChars, math.MaxInt-lookahead))
	s = strings.TrimSpace(s)
	if read := head(s, maxChars+lookahead); read != s {
		s = read[:len(read)-min(suffixLen(read, tokenChar), judged)] // the stub of a token would not be recognised
	}
	t := Text{text: strings.ToValidUTF8(s, "\uFFFD")}.scrubbed()
	if kept := head(t.text, maxChars); kept != t.text {
		if i := strings.LastIndexByte(kept, '['); i >= 0 && len(kept) < i+markerLen(t.text[i:]) {
			kept = kept[:i]
		}
		t.text, _ = clean(kept)
		t.secrets = slices.DeleteFunc(t.secrets, func(kind string) bool { return !strings.Contains(kept, marker(kind)) })
	}
	return t
}

// OneLine makes stored text fit inside one line of a brief, a changelog or a terminal.
func OneLine(s string) string {
	plain := !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
	if plain && !strings.Contains(s, "  ") { // as nearly all text is
		return strings.TrimSpace(s)
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Abridged cuts stored text to some characters, and marks the cut.
func Abridged(s string, maxChars int) string {
	if kept := head(s, maxChars); kept != s {
		return kept + "…"
	}
	return s
}

func admit(field, s string, limit int) error {
	if s = strings.TrimSpace(s); head(s, limit) != s {
		return fmt.Errorf("%s is longer than the limit of %d characters: shorten or split it", field, limit)
	}
	if !utf8.ValidString(s) {
		return fmt.Errorf("%s is not valid UTF-8: convert it to UTF-8", field)
	}
	return nil
}

func errBlank(field string) error { return fmt.Errorf("%s is empty: give it some text", field) }

// scrubbed cleans and redacts until nothing changes, since a redaction gives its neighbours a new context.
func (t Text) scrubbed() Text { return t.scrubbedInto(func(Secret) {}) }

func (t Text) scrubbedInto(keep func(Secret)) Text {
	const maxRounds = 8 // keeps the time linear
	for range maxRounds {
		text, removed := clean(t.text)
		text, secrets := redact(text)
		if t.text, t.cleaned = text, t.cleaned || removed; len(secrets) == 0 {
			break
		}
		for _, found := range secrets {
			t.secrets = union(t.secrets, found.Kind)
			keep(found)
		}
	}
	return t
}

// within finishes scrubbed text. A marker can be longer than its secret, so the limit is checked again.
func (t Text) within(field string, limit int) (Text, error) {
	if head(t.text, limit) != t.text {
		return Text{}, fmt.Errorf("%s is longer than the limit of %d characters once its secrets are redacted: take them out", field, limit)
	}
	t.orders = givesOrders(t.text)
	return t, nil
}

// head returns the first n characters of s.
func head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}

func union(set []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

// Package guard checks all text before it is stored. It refuses
// what is too long or not UTF-8, removes what can hide text or drive a terminal,
// redacts secrets, and notices text that tries to give its reader orders.
//
// The store accepts only a [Text], which no other package can fill.
//
// redact.go lists the detectors of secrets. The largest starts in label.go: it finds a name such
// as "password", follows the syntax or the sentence to a value, and judges that in candidate.go.
package guard

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/field"
)

// Limits. Lengths are in characters (code points).
const (
	MaxText = 16384
	MaxTags = 64
	MaxTag  = 128
)

// Text has passed the guard. The zero value is empty text.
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

// Check passes an optional field through the guard. It never cuts, and its errors never echo s.
func Check(name, s string) (Text, error) {
	return checkWithLimit(name, s, MaxText)
}

func checkWithLimit(name, s string, maxChars int) (Text, error) {
	err := validate(name, s, maxChars)
	if err != nil {
		return Text{}, err
	}
	t, _ := scrub(Text{text: s})
	return finish(name, t, maxChars)
}

// Require is Check for a field that may not be blank.
func Require(name, s string) (Text, error) {
	t, err := Check(name, s)
	if err != nil {
		return Text{}, err
	}
	if t.text == "" {
		return Text{}, errBlank(name)
	}
	return t, nil
}

// Verbatim is Require for text such as a diff, in which white space counts. Its limit is in bytes, and may be above MaxText.
// Line endings change only in text from which something has to be removed.
func Verbatim(name, s string, limit int) (Text, error) {
	if len(s) > limit {
		return Text{}, field.Errorf(name, " has %d bytes, over the limit of %d KiB: send less, or the path of a file", len(s), limit>>10)
	}
	t, err := checkWithLimit(name, s, limit)
	if err != nil {
		return Text{}, err
	}
	if t.text == "" {
		return Text{}, errBlank(name)
	}
	if !t.cleaned && len(t.secrets) == 0 {
		t.text = s
		return t, nil
	}
	whiteSpace := oneOf(" \t\n")
	t.text = leading(s, whiteSpace) + t.text + trailing(s, whiteSpace)
	return t, nil
}

// Query checks and cleans a search query. It is never stored, so it is not scanned for secrets.
func Query(s string) (string, error) {
	err := validate("query", s, MaxText)
	if err != nil {
		return "", err
	}
	query, _ := clean(s)
	if query == "" {
		return "", errBlank("query")
	}
	return query, nil
}

// Bounded passes text that Mesh did not ask for, and keeps at most maxChars of it. It never refuses.
func Bounded(s string, maxChars int) Text {
	t := scrubAndCut(s, maxChars)
	t.orders = givesOrders(t.text)
	return t
}

// Quoted is Bounded for a repository's own text. Agents can read that anyway, so it is not checked for orders.
func Quoted(s string, maxChars int) string {
	if s == "" {
		return ""
	}
	return scrubAndCut(s, maxChars).text
}

func scrubAndCut(s string, maxChars int) Text {
	// Reading past the cut lets a secret that straddles it be seen whole.
	const lookahead = 2048
	maxChars = max(0, min(maxChars, math.MaxInt-lookahead))
	s = strings.TrimSpace(s)
	if isLonger(s, maxChars+lookahead) {
		s = firstChars(s, maxChars+lookahead)
		stub := min(suffixLen(s, isTokenChar), windowSize) // part of a token would not be recognised
		s = s[:len(s)-stub]
	}
	t, _ := scrub(Text{text: strings.ToValidUTF8(s, "\uFFFD")})
	if !isLonger(t.text, maxChars) {
		return t
	}
	kept := dropCutMarker(firstChars(t.text, maxChars), t.text)
	t.text, _ = clean(kept)
	t.secrets = slices.DeleteFunc(t.secrets, func(kind string) bool { return !strings.Contains(kept, marker(kind)) })
	return t
}

// validate refuses text that is too long or not UTF-8.
func validate(name, s string, maxChars int) error {
	s = strings.TrimSpace(s)
	if isLonger(s, maxChars) {
		return field.Errorf(name, " is longer than the limit of %d characters: shorten or split it", maxChars)
	}
	if !utf8.ValidString(s) {
		return field.Errorf(name, " is not valid UTF-8: convert it to UTF-8")
	}
	return nil
}

func errBlank(name string) error { return field.Errorf(name, " is empty: give it some text") }

// scrub cleans and redacts t, and returns the secrets that it took out.
// It repeats until nothing changes, since a redaction gives its neighbours a new context.
func scrub(t Text) (Text, []Secret) {
	const maxRounds = 8 // keeps the time linear
	var all []Secret
	for range maxRounds {
		cleaned, removed := clean(t.text)
		t.cleaned = t.cleaned || removed
		redacted, secrets := redact(cleaned)
		t.text = redacted
		if len(secrets) == 0 {
			break
		}
		all = append(all, secrets...)
	}
	for _, secret := range all {
		t.secrets = appendNew(t.secrets, secret.Kind)
	}
	return t, all
}

// finish checks scrubbed text for orders. A marker can be longer than its secret, so it checks the limit again too.
func finish(name string, t Text, maxChars int) (Text, error) {
	if isLonger(t.text, maxChars) {
		return Text{}, field.Errorf(name, " is longer than the limit of %d characters once its secrets are redacted: take them out", maxChars)
	}
	t.orders = givesOrders(t.text)
	return t, nil
}

// appendNew appends the items that list does not have yet.
func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

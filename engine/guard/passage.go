package guard

import (
	"slices"
	"strings"
)

// Passage is some lines from which a few are quoted. A line of a private key, or a value below its name, is a secret only in its place.
type Passage struct {
	parts []Secret // each line of each secret, the longest first
}

// NewPassage finds the secrets in a text.
func NewPassage(s string) Passage {
	const shortest = 4 // less than this is a quote or a bracket, and tells nothing
	_, secrets := scrub(Text{text: strings.ToValidUTF8(s, "\uFFFD")})
	var p Passage
	for _, secret := range secrets {
		for line := range strings.Lines(secret.Value) {
			if line = strings.TrimSpace(line); len(line) >= shortest {
				p.parts = append(p.parts, Secret{Kind: secret.Kind, Value: line})
			}
		}
	}
	slices.SortStableFunc(p.parts, func(a, b Secret) int { return len(b.Value) - len(a.Value) })
	return p
}

// Quote is Quoted for one of the passage's lines.
func (p Passage) Quote(line string, maxChars int) string {
	line, _ = clean(line)
	for _, part := range p.parts {
		line = strings.ReplaceAll(line, part.Value, marker(part.Kind))
	}
	return Quoted(line, maxChars)
}

// HasSecretIn reports whether one of the passage's lines holds a secret, or a part of one.
func (p Passage) HasSecretIn(line string) bool {
	line, _ = clean(line)
	return slices.ContainsFunc(p.parts, func(part Secret) bool { return strings.Contains(line, part.Value) })
}

// HasSecret reports whether a short text, such as a path, holds a secret.
func HasSecret(s string) bool { return len(scrubAndCut(s, MaxText).secrets) > 0 }

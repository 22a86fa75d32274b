package guard

import (
	"slices"
	"strings"
)

// Secret is one that was redacted.
type Secret struct{ Kind, Value string }

// Extract is Check for a caller that keeps the secrets somewhere safer. It gives each of them once.
func Extract(field, s string) (Text, []Secret, error) {
	err := validate(field, s, MaxText)
	if err != nil {
		return Text{}, nil, err
	}
	cleaned, _ := clean(s)
	t, found := scrub(Text{text: s})
	var secrets []Secret
	for _, secret := range found {
		secret.Value = withPEMLines(cleaned, secret.Value)
		isKnown := slices.ContainsFunc(secrets, func(known Secret) bool { return known.Value == secret.Value })
		if !isKnown {
			secrets = append(secrets, secret)
		}
	}
	t, err = finish(field, t, MaxText)
	return t, secrets, err
}

// withPEMLines gives the body of a PEM block in s its first and last lines, without which no program reads it.
// Any other secret is returned as it is.
func withPEMLines(s, body string) string {
	const dashes, begin, end = "-----", "-----BEGIN ", "-----END "
	before, after, _ := strings.Cut(s, body)
	start := strings.LastIndex(before, begin)
	if start < 0 || strings.Contains(before[start:], end) {
		return body
	}
	gap, lastLine, hasEnd := strings.Cut(after, end)
	blockType, _, isClosed := strings.Cut(lastLine, dashes)
	if !hasEnd || !isClosed {
		return body
	}
	return before[start:] + body + gap + end + blockType + dashes
}

package guard

import (
	"cmp"
	"slices"
	"strings"
)

// A span is a range of bytes that holds a secret.
type span struct {
	start, end int
	kind       string
}

// redact replaces each secret in the clean text s by a marker, and returns the secrets.
func redact(s string) (string, []Secret) {
	view := hideMarkers(s)
	found := slices.Concat(findPlain(view), findWrapped(view), findEncoded(view))
	found = slices.DeleteFunc(found, func(f span) bool { return strings.Contains(view[f.start:f.end], hiddenByte) })
	if len(found) == 0 {
		return s, nil
	}
	var out strings.Builder
	var secrets []Secret
	copied := 0
	for _, f := range mergeOverlaps(found) {
		out.WriteString(s[copied:f.start])
		out.WriteString(marker(f.kind))
		secrets = append(secrets, Secret{Kind: f.kind, Value: s[f.start:f.end]})
		copied = f.end
	}
	out.WriteString(s[copied:])
	return out.String(), secrets
}

// findPlain finds the secrets that are written out on one line. The most specific detector comes first,
// because where two agree, the first names the kind.
func findPlain(s string) []span {
	if s == "" {
		return nil
	}
	lower := asciiLower(s)
	words := haystackOf(lower)
	return slices.Concat(
		findVendorTokens(s, &words),
		findPrefixedTokens(s),
		findBySyntax(s, &words),
		findLabelled(s, lower),
		findExpansions(s),
		findInTables(s, lower),
	)
}

// mergeOverlaps sorts the spans and makes one of those that overlap.
func mergeOverlaps(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, next := range spans {
		last := len(merged) - 1
		if last >= 0 && next.start < merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

package guard

import "strings"

// Located is a secret in a file.
type Located struct {
	Secret
	Start int // in bytes

	// IsEvident says that its form alone shows it to be one, as with a vendor's token. Otherwise only the words around it do.
	IsEvident bool
	// LooksGenerated says that it is long and random.
	LooksGenerated bool
}

// Locate finds the secrets that are written out in a file's text.
func Locate(text string) []Located {
	var found []Located
	for _, s := range mergeOverlaps(findPlain(hideMarkers(text))) {
		value := text[s.start:s.end]
		if strings.Contains(value, markerOpen) {
			continue
		}
		found = append(found, Located{
			Secret:         Secret{Kind: s.kind, Value: value},
			Start:          s.start,
			IsEvident:      !isGeneralKind(s.kind),
			LooksGenerated: looksGenerated(value),
		})
	}
	return found
}

func isGeneralKind(kind string) bool {
	switch kind {
	case kindPassword, kindPIN, kindSecret, kindToken, kindAPIKey:
		return true
	}
	return false
}

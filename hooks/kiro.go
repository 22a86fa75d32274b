package hooks

import (
	"strings"

	"mesh/engine/lazy"
)

// kiroResult matches what Kiro's tools for writing answer when they have worked.
var kiroResult = lazy.Regexp(`^(?:(?:Created|Appended the text to) the (.+) file\.|Replaced text in (.+?)(?: \(\d+ occurrences?\))?)$`)

// kiroFile is the file that Kiro's editor has written, or "". That sends an empty input, so only the result names it.
func (p payload) kiroFile() string {
	match := kiroResult().FindStringSubmatch(strings.TrimSpace(p.ToolResponse.text))
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

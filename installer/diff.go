package installer

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mesh/engine/guard"
)

const maxDiffLine = 2000

// diff is a change as a unified diff, with its secrets redacted: hosts' settings hold keys, and agents run the installer too.
func diff(name string, c change) string {
	from, to := name, name
	if !c.file.Exists() {
		from = "/dev/null"
	} else if c.deletes() {
		to = "/dev/null"
	}
	var shown strings.Builder
	for line := range strings.Lines(udiff.Unified(from, to, string(c.file.Data), string(c.data))) {
		text := strings.TrimLeft(line[1:], " \t")
		signAndIndent := line[:len(line)-len(text)]
		shown.WriteString(signAndIndent + guard.Bounded(text, maxDiffLine).String() + "\n")
	}
	return shown.String()
}

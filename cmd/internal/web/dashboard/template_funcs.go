package dashboard

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/words"
)

// engineTime is a time as the engine gives it.
type engineTime interface{ Local() time.Time }

// templateFuncs are what templates may call.
func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"ago":     func(t engineTime) string { return humanize.Time(t.Local()) },
		"date":    func(t engineTime) string { return t.Local().Format(time.DateTime) },
		"iso":     func(t engineTime) string { return t.Local().Format(time.RFC3339) },
		"number":  func(n int) string { return humanize.Comma(int64(n)) },
		"plural":  words.Count,
		"short":   func(id string) string { return fmt.Sprintf("%.8s", id) },
		"words":   words.Of,
		"linked":  words.Linked,
		"hours":   words.Hours,
		"took":    words.Took,
		"told":    words.Told,
		"waiting": words.Waiting,
		"join":    strings.Join,
		"spans":   splitCommands,
	}
}

// textSpan is a run of words, or a command.
type textSpan struct {
	Text string
	Code bool
}

// splitCommands sets apart the commands in a text, which stand between backticks.
func splitCommands(text string) (spans []textSpan) {
	for i, part := range strings.Split(text, "`") {
		spans = append(spans, textSpan{Text: part, Code: i%2 == 1})
	}
	return spans
}

package dashboard

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/words"
)

// moment is a time as the engine gives it.
type moment interface{ Local() time.Time }

// functions are what templates may call.
func functions() template.FuncMap {
	return template.FuncMap{
		"ago":    func(t moment) string { return humanize.Time(t.Local()) },
		"date":   func(t moment) string { return t.Local().Format(time.DateTime) },
		"iso":    func(t moment) string { return t.Local().Format(time.RFC3339) },
		"number": func(n int) string { return humanize.Comma(int64(n)) },
		"plural": words.Count,
		"short":  func(id string) string { return fmt.Sprintf("%.8s", id) },
		"words":  words.Of,
		"linked": words.Linked,
		"took":   words.Took,
		"join":   strings.Join,
		"spans":  splitCommands,
	}
}

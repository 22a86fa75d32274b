package dashboard

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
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
		"plural": func(n int, noun string) string {
			return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
		},
		"short": func(id string) string { return fmt.Sprintf("%.8s", id) },
		"words": func(word any) string { return strings.ReplaceAll(fmt.Sprint(word), "_", " ") },
		"join":  strings.Join,
	}
}

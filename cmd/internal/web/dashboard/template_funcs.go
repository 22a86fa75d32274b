package dashboard

import (
	"encoding/json"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"mesh/cmd/internal/words"
	"mesh/engine/caller"
	"mesh/engine/field"
	"mesh/engine/memory"
)

// engineTime is a time as the engine gives it.
type engineTime interface{ Local() time.Time }

// templateFuncs are what templates may call.
func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"ago":              func(t engineTime) string { return humanize.Time(t.Local()) },
		"date":             func(t engineTime) string { return t.Local().Format(time.DateTime) },
		"iso":              func(t engineTime) string { return t.Local().Format(time.RFC3339) },
		"number":           func(n int) string { return humanize.Comma(int64(n)) },
		"plural":           words.Count,
		"short":            func(id string) string { return fmt.Sprintf("%.8s", id) },
		"words":            words.Of,
		"linked":           words.Linked,
		"hours":            words.Hours,
		"took":             words.Took,
		"told":             words.Told,
		"capital":          upperFirst,
		"json":             toJSON,
		"choice":           choiceOf,
		"types":            memory.Fact.Choices,
		"isTeammatesAgent": caller.IsTeammatesAgent,
		"join":             strings.Join,
		"spans":            splitCommands,
	}
}

func toJSON(values field.Values) (string, error) {
	data, err := json.Marshal(values)
	return string(data), err
}

// lowerFirst and upperFirst are for the dashboard's own words, which start with an ASCII letter.
func lowerFirst(text string) string { return strings.ToLower(text[:1]) + text[1:] }

func upperFirst(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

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

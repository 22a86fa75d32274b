package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"

	"mesh/cmd/internal/words"
)

// print writes out as JSON under --json, and otherwise calls printText.
func (a *app) print(out any, printText func()) error {
	if a.json {
		return a.printJSON(out)
	}
	printText()
	return nil
}

func (a *app) printJSON(out any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

func writeJSONLines[T any](w io.Writer, values []T) error {
	encoder := json.NewEncoder(w)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// say talks to the person, apart from the data.
func (a *app) say(format string, args ...any) { fmt.Fprintf(a.stderr, format+"\n", args...) }

func (a *app) note(text string) {
	a.say("%s %s", caution.apply("note:", a.coloured(a.stderr)), text)
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.note(warning)
	}
}

// sayListed ends a list with how much of the whole it was.
func (a *app) sayListed(shown, total int, noun, namespace string) {
	if shown < total {
		a.say("%d of %s in %s.", shown, words.Count(total, noun), namespace)
	} else {
		a.say("%s in %s.", words.Count(total, noun), namespace)
	}
}

// sayHidden tells a person that there is more than they were shown.
func (a *app) sayHidden(count int, noun string) {
	if count > 0 && !a.caller.IsAgent() {
		a.say("%s hidden; --include-private shows %s.", english.Plural(count, "private "+noun, ""), english.PluralWord(count, "it", "them"))
	}
}

// prefixedList joins items after a prefix. With nothing to list, it leaves the prefix out too.
func prefixedList(prefix string, items ...string) string {
	list := strings.Join(items, ", ")
	if list == "" {
		return ""
	}
	return prefix + list
}

func withoutEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

const minuteLayout = "2006-01-02 15:04"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

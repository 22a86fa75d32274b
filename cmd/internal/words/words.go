// Package words puts the engine's values as a person would say them, alike on the command line and the dashboard.
// JSON keeps the values themselves.
package words

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/width"

	"mesh/engine/audit"
	"mesh/engine/code"
)

// Of turns a name such as in_progress into words.
func Of(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") }

// Count is a number with its noun, such as "1,050 lines".
func Count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Hours writes a length of time in the unit that suits it.
func Hours(hours float64) string {
	switch {
	case hours < 1:
		return fmt.Sprintf("%.0f min", hours*60)
	case hours < 48:
		return fmt.Sprintf("%.1f h", hours)
	}
	return fmt.Sprintf("%.1f days", hours/24)
}

// Took is how long a call lasted.
func Took(call audit.Call) string { return fmt.Sprintf("%.1f ms", float64(call.Micros)/1000) }

// Doubt says how unsure an edge of the code map is. It is empty for one that can be relied on.
func Doubt(m code.Mention) string {
	const sure = 0.75
	switch {
	case m.Ambiguous:
		return "ambiguous"
	case m.Confidence > 0 && m.Confidence < sure:
		return fmt.Sprintf("%.0f%% sure", 100*m.Confidence)
	}
	return ""
}

// Place is a file:line, followed by the other lines of the same use.
func Place(at string, lines []int32) string {
	place := []string{at}
	for _, line := range lines {
		if number := fmt.Sprint(line); !strings.HasSuffix(at, ":"+number) {
			place = append(place, number)
		}
	}
	return strings.Join(place, ", ")
}

// Users says what it means that an impact has no dependents. It is empty if there are some.
func Users(e *code.Effects) string {
	switch {
	case e.Dependents.Total > 0:
		return ""
	case e.NoUsers:
		return "No users: nothing in this repository uses it, may use it or names it."
	case e.Unresolved.Total+e.MentionedIn.Total > 0:
		return "No use outside the tests is certain, but these places may be uses."
	case len(e.Tests) > 0:
		return "Nothing outside the tests is known to depend on it."
	}
	return e.Caveat
}

// Width is how many columns text takes in a monospaced font.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		kind := width.LookupRune(r).Kind()
		isWide := kind == width.EastAsianWide || kind == width.EastAsianFullwidth
		if isWide {
			columns += 2
		} else if !unicode.In(r, unicode.Mn, unicode.Cf) { // combining marks and format characters take none
			columns++
		}
	}
	return columns
}

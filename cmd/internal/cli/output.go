package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/term"

	"mesh/cmd/internal/words"
)

// style is a terminal's code for how text looks. Colour only repeats what the words say, so a pipe loses nothing.
type style string

const (
	plain   style = ""
	strong  style = "1" // headings
	faint   style = "2" // labels, and what is known about a text
	bad     style = "31"
	good    style = "32"
	caution style = "33"
	active  style = "36"
)

// styleOfState colours the words for how a check, a task or an agent stands.
func styleOfState(state string) style {
	switch state {
	case "ok", "done", "active":
		return good
	case "warn", "blocked":
		return caution
	case "fail", "unreachable":
		return bad
	case "in progress":
		return active
	case "cancelled":
		return faint
	}
	return plain
}

// coloured is true only for a terminal, and never with --json or NO_COLOR.
func (a *app) coloured(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && !a.json && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb" && isTerminal(file)
}

// on styles text whose control characters are gone already.
func (s style) on(text string, coloured bool) string {
	if !coloured || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// paint styles text for stdout.
func (a *app) paint(s style, text string) string { return s.on(text, a.coloured(a.stdout)) }

// printLines prints text, and styles each line by its number and content.
func (a *app) printLines(text string, styleOf func(number int, line string) style) {
	lines, coloured := strings.Split(text, "\n"), a.coloured(a.stdout)
	for i, line := range lines {
		lines[i] = styleOf(i, line).on(line, coloured)
	}
	a.printf("%s", strings.Join(lines, "\n"))
}

func (a *app) printMarkdown(text string) {
	a.printLines(text, func(_ int, line string) style {
		if strings.HasPrefix(line, "#") {
			return strong
		}
		return plain
	})
}

// print writes out as JSON if that was asked for, and otherwise has human describe it.
func (a *app) print(out any, human func()) error {
	if !a.json {
		human()
		return nil
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

func (a *app) printf(format string, args ...any) { fmt.Fprintf(a.stdout, format, args...) }

// say talks to the person, apart from the data.
func (a *app) say(format string, args ...any) { fmt.Fprintf(a.stderr, format+"\n", args...) }

func (a *app) note(text string) { a.say("%s %s", caution.on("note:", a.coloured(a.stderr)), text) }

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

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// progressBar redraws one line on a terminal. Elsewhere it prints only the finished line.
func (a *app) progressBar(label string, done, total int64, amount string) {
	const width = 30
	filled := int(min(done, total) * width / max(total, 1))
	line := fmt.Sprintf("%-24s [%s%s] %s", label, strings.Repeat("=", filled), strings.Repeat(" ", width-filled), amount)
	if isTerminal(a.stderr) {
		fmt.Fprintf(a.stderr, "\r%s  ", line)
		line = ""
	}
	if done >= total {
		fmt.Fprintln(a.stderr, line)
	}
}

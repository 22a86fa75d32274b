package cli

import (
	"io"
	"os"
	"strings"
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

// apply wraps text in the style's codes. The text must hold no control characters of its own.
func (s style) apply(text string, coloured bool) string {
	if !coloured || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// paint styles text for stdout.
func (a *app) paint(s style, text string) string { return s.apply(text, a.coloured(a.stdout)) }

// printLines prints text, and styles each line by its number and content.
func (a *app) printLines(text string, styleOf func(number int, line string) style) {
	lines := strings.Split(text, "\n")
	coloured := a.coloured(a.stdout)
	for i, line := range lines {
		lines[i] = styleOf(i, line).apply(line, coloured)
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

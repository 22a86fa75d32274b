package failure

import (
	"slices"
	"strings"
	"unicode"

	"mesh/engine/lazy"
)

// These bound the work on a huge output.
const (
	maxEnd      = 48 << 10 // bytes from each end
	maxLine     = 300      // bytes
	maxErrors   = 24       // lines that state an error, half from each end
	shortOutput = 8        // lines, all of which tell if none is plainly an error
	outerLines  = 3
)

// How much a word counts for, by where it stands.
const (
	inError   = 1
	nearError = 0.6
	inCommand = 0.5
	inTitle   = 0.4 // of a test, which says in any words what should have happened
)

// line is a line of an output that says something of the failure.
type line struct {
	text   string
	weight float64
}

// tellingLines picks the lines that state errors, those next to them, and the first and last few. Lines that differ only in their numbers count once.
func tellingLines(command, output string) (telling []line) {
	lines := distinctLines(command, output)
	var errors []int
	for i, text := range lines {
		if statesError(text) {
			errors = append(errors, i)
		}
	}
	if len(errors) == 0 && len(lines) <= shortOutput {
		for _, text := range lines {
			telling = append(telling, line{text, inError})
		}
		return telling
	}
	if len(errors) > maxErrors {
		errors = slices.Delete(errors, maxErrors/2, len(errors)-maxErrors/2)
	}
	for i, text := range lines {
		switch {
		case slices.Contains(errors, i) && isTestTitle(text):
			telling = append(telling, line{text, inTitle})
		case slices.Contains(errors, i):
			telling = append(telling, line{text, inError})
		case slices.Contains(errors, i-1) || slices.Contains(errors, i+1) || i < outerLines || i >= len(lines)-outerLines:
			telling = append(telling, line{text, nearError})
		}
	}
	return telling
}

var colour = lazy.Regexp("\x1b\\[[0-9;?]*[A-Za-z]")

// distinctLines leaves out repeats, what went well, stack frames and a terminal's echo of the command.
func distinctLines(command, output string) (lines []string) {
	const echoed = 24 // bytes of the command
	if len(output) > 2*maxEnd {
		output = output[:maxEnd] + "\n" + output[len(output)-maxEnd:]
	}
	if strings.Contains(output, "\x1b[") {
		output = colour().ReplaceAllString(output, "")
	}
	command = command[:min(len(command), echoed)]
	seen := map[string]bool{}
	for text := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		text = strings.TrimSpace(text[:min(len(text), maxLine)])
		shape := lettersOf(text)
		isEcho := strings.Contains(text, "% "+command) || strings.Contains(text, "$ "+command)
		if shape == "" || seen[shape] || isEcho || isRoutine(text) {
			continue
		}
		seen[shape] = true
		lines = append(lines, text)
	}
	return lines
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
}

func isRoutine(text string) bool {
	starts := []string{"at ", `File "`, "ok ", "✓", "✔", "✅", "PASS", "--- PASS", "=== RUN", "Compiling ", "Downloading ", "npm notice"}
	return strings.HasSuffix(text, "... ok") || strings.Contains(text, " PASSED") || strings.Contains(text, "(pass) ") ||
		slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func isTestTitle(text string) bool {
	return strings.Contains(text, "(fail) ") || strings.Contains(text, " > ") || strings.Contains(text, " › ")
}

// isStep reports whether a line is a task runner's echo of what it runs.
func isStep(text string) bool {
	return strings.HasPrefix(text, "$ ") || strings.HasPrefix(text, "> ") && !statesError(text) || strings.Contains(text, "] $ ")
}

// statesError is looser than statesFailure, since the command is known to have failed.
func statesError(text string) bool {
	signs := []string{
		"error", "err!", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "couldn't", "unable", " no ", " not ",
		"denied", "refused", "rejected", "invalid", "unknown", "undefined", "unexpected", "unrecognized", "unsupported", "missing",
		"timed out", "already", "killed", "abort", "caused by", "what went wrong", "✖", "✗", "×", "❌",
	}
	lower := " " + strings.ToLower(text)
	return strings.HasPrefix(text, "E ") || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) }) ||
		!strings.Contains(lower, "warning") && isLocation(strings.Fields(text)[0])
}

// isLocation reports whether a word is a place in a file, such as "pay.go:12:3:" or "page.tsx(4,2):".
func isLocation(word string) bool {
	end := strings.IndexAny(word[min(2, len(word)):], ":(") + 2 // past the letter of a drive
	if end < 2 || end+1 >= len(word) || !unicode.IsDigit(rune(word[end+1])) {
		return false
	}
	_, extension, _ := strings.Cut(word[:end], ".")
	return extension != "" && unicode.IsLetter(rune(word[end-1]))
}

// LacksProgram reports whether a shell says, in some output, that it has no such program.
func LacksProgram(output string) bool {
	for line := range strings.Lines(output) {
		if missingProgram(strings.TrimSpace(line)) != "" {
			return true
		}
	}
	return false
}

// notFoundByShell matches the form of dash and BusyBox. Only its start tells it from a missing image, page or record.
var notFoundByShell = lazy.Regexp(`(?:sh|exec|eval|: (?:line )?\d+): (\S+): not found$`)

// missingProgram is the program that a shell says it cannot find, or "".
func missingProgram(text string) string {
	if strings.HasSuffix(text, ": not found") {
		if match := notFoundByShell().FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	if _, name, found := strings.Cut(text, "command not found: "); found {
		return name
	}
	for _, sign := range []string{": command not found", ": Command not found", " is not recognized as", ": executable file not found"} {
		before, _, found := strings.Cut(text, sign)
		if found {
			return strings.Trim(before[strings.LastIndexByte(before, ' ')+1:], `'"`)
		}
	}
	return ""
}

package lesson

import (
	"slices"
	"strings"

	"mesh/engine/failure"
	"mesh/engine/lazy"
)

// Command is a shell command that has ended.
type Command struct {
	Text, Output string
	Failed       bool
}

// cause is what a failure seems to be due to.
type cause int

const (
	surroundings   cause = iota // the machine, a service, or how the command was put
	missingProgram              // which anything else that then works has probably replaced
	code                        // a compiler, linter or test found a fault, which is their job
)

// failedCommand is a command that has not worked since it failed.
type failedCommand struct {
	Words   []digest // the first is the program's
	Cause   cause
	Age     int  // in commands
	IsOld   bool `json:",omitempty"` // from the turn before
	IsSetUp bool `json:",omitempty"` // a command has prepared something since
}

const (
	maxFailures = 4
	maxWords    = 24
	maxAge      = 12
)

// Ran notes a shell command.
func (p *Progress) Ran(command Command) {
	calls := callsOf(command.Text)
	if slices.ContainsFunc(calls, call.writesCode) {
		p.codeChanged()
	}
	work := slices.DeleteFunc(slices.Clone(calls), call.isChore)
	switch {
	case len(work) == 0:
	case !command.Failed:
		p.passed(work)
	case !hasWrongPath(calls, ends(command.Output)):
		p.failed(work, ends(command.Output))
	}

	for _, c := range calls {
		verb, _ := c.Git()
		switch {
		case command.Failed:
		case p.isDiscardedBy(c):
			p.notice(Undone, digestOf(command.Text))
		case verb == "commit":
			p.shipped()
		}
	}
	p.step()
}

// faultInCode matches a place in a source file, as in "pay.go:12:5" or "pay.ts(12,5)", or a count or list of what has failed.
var faultInCode = lazy.Regexp(`(?m)\.[a-z]{1,6}(:\d+:\d*|\(\d+,\d+\))|^\s+\d+:\d+\s|\b\d+ (failed|failing|failures?|errors?|problems?)\b|` +
	`^(--- )?FAIL|^Diff in |\b(Assertion|Attribute|Name|Syntax|Type|Value)Error\b`)

// ends is the start and the end of a long output, where tools say what went wrong.
func ends(output string) string {
	const size = 1 << 10
	if len(output) <= 2*size {
		return output
	}
	return output[:size] + "\n" + output[len(output)-size:]
}

// hasWrongPath reports whether a command failed for naming a file or folder that is not there, which is only a slip.
func hasWrongPath(calls []call, output string) bool {
	for line := range strings.Lines(output) {
		if !strings.Contains(strings.ToLower(line), "file or directory") { // "no such", or "not found"
			continue
		}
		words := strings.FieldsFunc(line, isNoPartOfPath)
		isNamed := func(arg string) bool { return slices.Contains(words, arg) }
		return slices.ContainsFunc(calls, func(c call) bool { return len(c.Args) > 1 && slices.ContainsFunc(c.Args[1:], isNamed) })
	}
	return false
}

func isNoPartOfPath(r rune) bool { return strings.ContainsRune(" \t\r\n:'\"", r) }

func causeOf(work []call, output string) cause {
	switch {
	case failure.LacksProgram(output):
		return missingProgram
	case slices.ContainsFunc(work, call.checksStyle) || faultInCode().MatchString(output):
		return code
	}
	return surroundings
}

func wordsOf(calls []call) (words []digest) {
	for _, c := range calls {
		for _, word := range slices.Concat([]string{c.Program()}, c.Args[1:], c.Variables) {
			if d := digestOf(word); len(words) < maxWords && !slices.Contains(words, d) {
				words = append(words, d)
			}
		}
	}
	return words
}

func (p *Progress) failed(work []call, output string) {
	p.HasStumbled = true
	f := failedCommand{Words: wordsOf(work), Cause: causeOf(work, output)}
	p.Failures = slices.DeleteFunc(p.Failures, func(earlier failedCommand) bool { return slices.Equal(earlier.Words, f.Words) })
	p.Failures = keepLast(p.Failures, f, maxFailures)
}

func (p *Progress) passed(work []call) {
	words := wordsOf(work)
	setsUp := slices.ContainsFunc(work, call.setsUp)
	var open []failedCommand
	for _, f := range p.Failures {
		f.Age++
		switch {
		case f.isFixedBy(words):
			p.notice(Fixed, f.Words[0])
		case f.Age < maxAge && !slices.Equal(f.Words, words):
			f.IsSetUp = f.IsSetUp || setsUp
			open = append(open, f)
		}
	}
	p.Failures = open
	if p.IsHinted && p.HasStumbled {
		p.notice(Fixed, words[0])
	}
}

// isFixedBy reports whether a command that has worked shows a way round the failure.
func (f failedCommand) isFixedBy(words []digest) bool {
	shared := 0
	for _, word := range f.Words {
		if slices.Contains(words, word) {
			shared++
		}
	}
	switch f.Cause {
	case missingProgram:
		return true
	case code: // the code is as it was, so a flag, a variable or some preparation has made the difference
		return shared == len(f.Words) && (len(words) > shared || f.IsSetUp)
	default:
		return 2*shared >= len(f.Words)
	}
}

// codeChanged forgets the faults in the code. Fixing those is ordinary work, and git will have the result.
func (p *Progress) codeChanged() {
	p.Failures = slices.DeleteFunc(p.Failures, func(f failedCommand) bool { return f.Cause == code })
}

// leaveFailures keeps for one more turn those that the person may have put right, by starting a service or setting a variable.
func (p *Progress) leaveFailures() {
	p.Failures = slices.DeleteFunc(p.Failures, func(f failedCommand) bool { return f.IsOld || f.Cause != surroundings })
	for i := range p.Failures {
		p.Failures[i].IsOld = true
	}
}

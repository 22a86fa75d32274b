package lesson

import (
	"slices"
	"strings"

	"mesh/engine/cmdline"
)

// call is one program in a shell command.
type call struct{ cmdline.Call }

// callsOf lists the programs at the start of a command, but not those that only supply another's arguments.
// A command that is not a POSIX shell's is taken for a single call.
func callsOf(command string) (calls []call) {
	command = command[:min(len(command), cmdline.MaxSize)]
	all, ok := cmdline.Calls(command)
	if !ok {
		line, _, _ := strings.Cut(strings.TrimSpace(command), "\n")
		all = []cmdline.Call{{Args: strings.Fields(line)}}
	}
	for _, c := range all {
		if !c.IsNested {
			calls = append(calls, call{c})
		}
	}
	return calls
}

func isOneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// isChore reports whether the call only looks around or moves things. Those fail all day for a wrong name, and teach nothing.
func (c call) isChore() bool {
	const programs = "[ awk cat cd command cp cut diff echo false file find grep head kill less ls lsof mkdir mv nl pgrep pkill printf " +
		"ps pwd rg rm sed sleep sort stat tail tee test touch tr tree true type uniq wc which xargs"
	const gitVerbs = "add blame branch checkout diff fetch grep log ls-files ls-tree merge mv pull rebase reset restore rev-parse rm " +
		"show stash status switch"
	verb, _ := c.Git()
	return len(c.Args) == 0 || isOneOf(c.Program(), programs) || isOneOf(verb, gitVerbs)
}

// writesCode reports whether the call does the work of an edit tool.
func (c call) writesCode() bool {
	inPlace := func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") }
	switch program := c.Program(); {
	case isOneOf(program, "sed perl"):
		return slices.ContainsFunc(c.Args, inPlace)
	case isOneOf(program, "cat echo printf"):
		return c.WritesFile
	default:
		return isOneOf(program, "apply_patch patch")
	}
}

// checksStyle reports whether the call seems to run a linter or a formatter, whose complaints come in too many forms to know.
func (c call) checksStyle() bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, ":")
		return strings.HasSuffix(name, "lint") || isOneOf(name, "fmt format")
	})
}

// setsUp reports whether the call prepares the machine or the work tree for other commands.
func (c call) setsUp() bool {
	const verbs = ". activate ci clean codegen export generate install migrate restart seed setup source start sync unset up use"
	isVerb := func(arg string) bool { return isOneOf(arg[strings.LastIndexByte(arg, ':')+1:], verbs) }
	const head = 4 // as in "npm run db:migrate" or "python manage.py migrate"
	args := c.Args[:min(len(c.Args), head)]
	return isVerb(c.Program()) || slices.ContainsFunc(args, func(arg string) bool { return arg != "." && isVerb(arg) })
}

package lesson

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is one program in a shell command.
type call struct {
	variables []string // that are set for it, as NAME=value
	args      []string // the first is the program
	toFile    bool     // its output is sent to a file
}

const maxCommand = 16 << 10

// callsOf lists the programs that a command runs. One that is not a POSIX shell's, or is huge, is taken for a single call.
func callsOf(command string) (calls []call) {
	command = command[:min(len(command), maxCommand)]
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		line, _, _ := strings.Cut(strings.TrimSpace(command), "\n")
		return []call{{args: strings.Fields(line)}}
	}
	source := func(node syntax.Node) string {
		return strings.Trim(command[node.Pos().Offset():min(node.End().Offset(), uint(len(command)))], `"'`)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, isStatement := node.(*syntax.Stmt)
		if !isStatement {
			return true
		}
		c := call{toFile: slices.ContainsFunc(statement.Redirs, writesFile)}
		switch expression := statement.Cmd.(type) {
		case *syntax.CallExpr:
			for _, variable := range expression.Assigns {
				c.variables = append(c.variables, source(variable))
			}
			for _, arg := range expression.Args {
				c.args = append(c.args, source(arg))
			}
		case *syntax.DeclClause:
			c.args = []string{expression.Variant.Value}
		default:
			return true
		}
		calls = append(calls, c)
		return false
	})
	return calls
}

func writesFile(r *syntax.Redirect) bool {
	return (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.Word.Lit() != "/dev/null"
}

func (c call) program() string {
	if len(c.args) == 0 {
		return ""
	}
	return path.Base(c.args[0])
}

func isOneOf(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// git splits a call of git at its verb. For any other program it returns nothing.
func (c call) git() (verb string, args []string) {
	if c.program() != "git" {
		return "", nil
	}
	for i := 1; i < len(c.args); i++ {
		switch arg := c.args[i]; {
		case arg == "-C" || arg == "-c":
			i++
		case !strings.HasPrefix(arg, "-"):
			return arg, c.args[i+1:]
		}
	}
	return "", nil
}

// isChore reports whether the call only looks around or moves things. Those fail all day for a wrong name, and teach nothing.
func (c call) isChore() bool {
	const programs = "[ awk cat cd command cp cut diff echo false file find grep head kill less ls lsof mkdir mv nl pgrep pkill printf " +
		"ps pwd rg rm sed sleep sort stat tail tee test touch tr tree true type uniq wc which xargs"
	const gitVerbs = "add blame branch checkout diff fetch grep log ls-files ls-tree merge mv pull rebase reset restore rev-parse rm " +
		"show stash status switch"
	verb, _ := c.git()
	return len(c.args) == 0 || isOneOf(c.program(), programs) || isOneOf(verb, gitVerbs)
}

// writesCode reports whether the call does the work of an edit tool.
func (c call) writesCode() bool {
	inPlace := func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") }
	switch program := c.program(); {
	case isOneOf(program, "sed perl"):
		return slices.ContainsFunc(c.args, inPlace)
	case isOneOf(program, "cat echo printf"):
		return c.toFile
	default:
		return isOneOf(program, "apply_patch patch")
	}
}

// checksStyle reports whether the call seems to run a linter or a formatter, whose complaints come in too many forms to know.
func (c call) checksStyle() bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, ":")
		return strings.HasSuffix(name, "lint") || isOneOf(name, "fmt format")
	})
}

// setsUp reports whether the call prepares the machine or the work tree for other commands.
func (c call) setsUp() bool {
	const verbs = ". activate ci clean codegen export generate install migrate restart seed setup source start sync unset up use"
	isVerb := func(arg string) bool { return isOneOf(arg[strings.LastIndexByte(arg, ':')+1:], verbs) }
	const head = 4 // as in "npm run db:migrate" or "python manage.py migrate"
	args := c.args[:min(len(c.args), head)]
	return isVerb(c.program()) || slices.ContainsFunc(args, func(arg string) bool { return arg != "." && isVerb(arg) })
}

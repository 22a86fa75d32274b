package cmdline

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Call is one program in a command line. One without Args only sets variables, or sends a group's output to a file.
type Call struct {
	Variables []string // that are set for it, as NAME=value
	Args      []string // the first is the program. One that the shell would expand is as it was written
	Input     string   // the file that it reads on stdin

	WritesFile bool // its output or its errors go to a file
	IsSilent   bool // its output goes to a file, or is thrown away
	IsNested   bool // it is inside another call, as in `echo $(date)`
}

// Calls lists the programs that a command line may run, in order. It reports false if Parse does.
func Calls(command string) ([]Call, bool) {
	file, ok := Parse(command)
	if !ok {
		return nil, false
	}
	r := reader{source: command}
	r.readBelow(file, false)
	return r.calls, true
}

// Program is the name of the call's program, without its folder.
func (c Call) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	return path.Base(c.Args[0])
}

// Git splits a call of git at its verb. For any other program it returns nothing.
func (c Call) Git() (verb string, args []string) {
	if c.Program() != "git" {
		return "", nil
	}
	for i := 1; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case arg == "-C" || arg == "-c":
			i++
		case !strings.HasPrefix(arg, "-"):
			return arg, c.Args[i+1:]
		}
	}
	return "", nil
}

// reader collects the calls of one command line.
type reader struct {
	source string
	calls  []Call
}

func (r *reader) readBelow(parent syntax.Node, isNested bool) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		statement, isStatement := node.(*syntax.Stmt)
		if !isStatement || node == parent {
			return true
		}
		call, isCall := r.callOf(statement)
		call.IsNested = isNested
		if isCall || call.WritesFile {
			r.calls = append(r.calls, call)
		}
		r.readBelow(statement, isNested || isCall)
		return false
	})
}

// callOf gives only the redirections of a statement that is no call, such as a pipe or a loop.
func (r *reader) callOf(statement *syntax.Stmt) (call Call, isCall bool) {
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.RdrIn:
			call.Input = r.word(redirect.Word)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			call.WritesFile = call.WritesFile || r.word(redirect.Word) != "/dev/null"
			call.IsSilent = call.IsSilent || redirect.N == nil || redirect.N.Value == "1"
		}
	}

	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		for _, variable := range command.Assigns {
			call.Variables = append(call.Variables, r.written(variable))
		}
		for _, arg := range command.Args {
			call.Args = append(call.Args, r.word(arg))
		}
		return call, true
	case *syntax.DeclClause:
		call.Args = []string{command.Variant.Value}
		return call, true
	}
	return call, false
}

func (r *reader) word(word *syntax.Word) string {
	if text, ok := Literal(word); ok {
		return text
	}
	return r.written(word)
}

// written is a node's source, without the quotes at its ends. The parser's offsets may lie past the end of an odd script.
func (r *reader) written(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(r.source)))
	start := min(node.Pos().Offset(), end)
	return strings.Trim(r.source[start:end], `"'`)
}

// Package shellguard recognises the few shell commands that are catastrophic and cannot be undone.
// It catches accidents, not an adversary: whatever it cannot work out is allowed. It runs nothing that it reads.
package shellguard

import (
	"maps"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These bound the work on a huge or endlessly recursive script.
const (
	maxScript = 256 << 10
	maxSteps  = 20_000
	maxDepth  = 8 // functions, evals and shells within each other
)

// Check says why a command, run in dir, must not run. It returns "" for any other command.
func Check(command, dir, home string) (reason string) {
	sh := shell{
		analysis:  &analysis{dir: dir, home: home},
		variables: map[string]string{},
		functions: map[string]*syntax.Stmt{},
	}
	sh.set("HOME", filepath.ToSlash(home))
	sh.set("PWD", filepath.ToSlash(dir))
	sh.script(command, "")
	return sh.reason
}

// analysis is what all the shells of one command share.
type analysis struct {
	dir, home string
	branch    string // the one that the command has switched to
	reason    string
	steps     int
}

func (a *analysis) deny(reason string) {
	if a.reason == "" {
		a.reason = reason
	}
}

// shell follows a script as if every step of it ran and succeeded. Its methods
// take what a step reads on stdin, and return what it prints, as far as that can be told.
type shell struct {
	*analysis
	variables map[string]string
	functions map[string]*syntax.Stmt
	depth     int // of functions, evals and shells within each other
}

// child is a shell whose cd and assignments do not outlive it.
func (sh shell) child() shell {
	sh.variables = maps.Clone(sh.variables)
	return sh
}

// script follows source code, if it parses and is within the limits.
func (sh shell) script(source, stdin string) string {
	sh.depth++
	if sh.depth > maxDepth || len(source) > maxScript {
		return unknown
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return unknown
	}
	return sh.list(file.Stmts, stdin)
}

func (sh shell) list(statements []*syntax.Stmt, stdin string) (stdout string) {
	for _, statement := range statements {
		stdout = sh.statement(statement, stdin)
	}
	return stdout
}

func (sh shell) statement(s *syntax.Stmt, stdin string) string {
	sh.steps++
	if sh.steps > maxSteps || sh.reason != "" {
		return unknown
	}
	stdin = sh.redirect(s.Redirs, stdin)

	switch c := s.Cmd.(type) {
	case nil: // only redirections
	case *syntax.CallExpr:
		return sh.call(c, stdin)
	case *syntax.Block:
		return sh.list(c.Stmts, stdin)
	case *syntax.Subshell:
		return sh.child().list(c.Stmts, stdin)
	case *syntax.FuncDecl:
		if c.Name != nil {
			sh.functions[c.Name.Value] = c.Body
		}
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			piped := sh.child().statement(c.X, stdin)
			return sh.child().statement(c.Y, piped)
		}
		return sh.list([]*syntax.Stmt{c.X, c.Y}, stdin)
	default:
		sh.compound(c)
	}
	return unknown
}

// redirect checks where a statement writes, and returns what it reads.
func (sh shell) redirect(redirections []*syntax.Redirect, stdin string) string {
	for _, r := range redirections {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = sh.document(r.Hdoc)
		case syntax.WordHdoc:
			stdin = sh.word(r.Word)
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			sh.checkOverwrite(sh.word(r.Word))
		}
	}
	return stdin
}

// compound goes once through every branch of a condition, loop or declaration.
func (sh shell) compound(c syntax.Command) {
	syntax.Walk(c, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.WordIter:
			sh.set(node.Name.Value, unknown)
		case *syntax.Assign:
			sh.assign(node)
			return false
		case *syntax.CmdSubst:
			sh.child().list(node.Stmts, "")
			return false
		case *syntax.Stmt:
			sh.statement(node, "")
			return false
		}
		return true
	})
}

// call follows a simple command, which runs one of the script's functions or else a program.
func (sh shell) call(c *syntax.CallExpr, stdin string) string {
	args := sh.fields(c.Args)
	if len(c.Args) > 0 && len(c.Assigns) > 0 {
		sh = sh.child() // the assignments hold for this command alone
	}
	for _, assignment := range c.Assigns {
		sh.assign(assignment)
	}
	if len(args) == 0 {
		return ""
	}

	body := sh.functions[args[0]]
	if body == nil || sh.depth >= maxDepth {
		return sh.run(args, stdin)
	}
	if isForkBomb(args[0], body) {
		sh.deny("it is a fork bomb")
	}
	sh.depth++
	return sh.statement(body, stdin)
}

// isForkBomb reports whether a function does nothing but call itself, more than once.
func isForkBomb(name string, body *syntax.Stmt) bool {
	calls := 0
	for node := range syntax.Preorder(body) {
		if c, ok := node.(*syntax.CallExpr); ok {
			if len(c.Args) == 0 || c.Args[0].Lit() != name {
				return false
			}
			calls++
		}
	}
	return calls > 1
}

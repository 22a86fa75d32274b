package commands

import (
	"io/fs"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mesh/engine/cmdline"
	"mesh/engine/lazy"
)

// call is a simple command with no expansion in it.
type call struct {
	text   string   // as written, on one line
	words  []string // unquoted, without leading assignments
	folder string   // where it runs, from the top of the work tree
}

// unknownFolder is one that a variable names, or that lies outside the work tree.
const unknownFolder = ""

var (
	// workspace is how CI services name the top of the work tree.
	workspace = lazy.Regexp(`^(\$\{\{\s*github\.workspace\s*\}\}|\$\{?(GITHUB_WORKSPACE|CI_PROJECT_DIR)\}?|~/[^/]+)`)
	// template is a variable that the CI service fills in before the shell sees it.
	template = lazy.Regexp(`\$?\{\{.*?\}\}|<<\s*(parameters|pipeline)\..*?>>`)
)

// enter gives the folder that a change from one to target leads to.
func enter(from, target string) string {
	if top := workspace().FindString(target); top != "" {
		from = "."
		target = "." + target[len(top):]
	}
	to := path.Join(from, target)
	if from == unknownFolder || path.IsAbs(target) || target == "-" || strings.ContainsAny(target, `$~%\<`) || !fs.ValidPath(to) {
		return unknownFolder
	}
	return to
}

// shell follows scripts that run one after another, and collects the calls that they always make.
// It passes over conditions, loops and pipes, whose parts mean something else alone.
type shell struct {
	folder string
	calls  []call
	source string
}

func (s *shell) read(script string) {
	s.source = template().ReplaceAllLiteralString(script, "${CI}")
	file, ok := cmdline.Parse(s.source)
	if !ok {
		return
	}
	for _, statement := range file.Stmts {
		s.statement(statement)
	}
}

func (s *shell) statement(statement *syntax.Stmt) {
	if statement.Negated || statement.Background {
		return
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		s.call(command)
	case *syntax.Subshell:
		outer := s.folder
		for _, inner := range command.Stmts {
			s.statement(inner)
		}
		s.folder = outer
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt {
			s.statement(command.X)
			s.statement(command.Y)
		} else if changesFolder(command) {
			s.folder = unknownFolder
		}
	case nil:
	default:
		if changesFolder(command) {
			s.folder = unknownFolder
		}
	}
}

func (s *shell) call(expression *syntax.CallExpr) {
	var written, words []string
	isLiteral := true
	for _, assignment := range expression.Assigns {
		written = append(written, s.written(assignment))
	}
	for _, argument := range expression.Args {
		word, ok := cmdline.Literal(argument)
		isLiteral = isLiteral && ok
		words = append(words, word)
		written = append(written, s.written(argument))
	}

	switch {
	case len(words) == 0:
	case isFolderCommand(words[0]) && isLiteral && len(words) == 2:
		s.folder = enter(s.folder, words[1])
	case isFolderCommand(words[0]):
		s.folder = unknownFolder
	case isLiteral && s.folder != unknownFolder:
		s.calls = append(s.calls, call{text: strings.Join(written, " "), words: words, folder: s.folder})
	}
}

func (s *shell) written(node syntax.Node) string {
	return s.source[node.Pos().Offset():node.End().Offset()]
}

func isFolderCommand(name string) bool { return name == "cd" || name == "pushd" || name == "popd" }

func changesFolder(node syntax.Node) (changes bool) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && isFolderCommand(call.Args[0].Lit()) {
			changes = true
		}
		return !changes
	})
	return changes
}

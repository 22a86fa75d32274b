package shellguard

import (
	"path"
	"slices"
	"strings"
)

// find follows the program of that name. If no test narrows the search, its output is taken to be its starting points.
// With a test it is unknown, because cleaning up by name or age is ordinary work.
func (sh shell) find(args []string) (stdout string) {
	roots, expression := findRoots(args)
	for i := 0; i < len(expression); i++ {
		arg := expression[i]
		next := expression[min(i+1, len(expression)-1)]
		switch {
		case arg == "-delete":
			sh.checkRecursive("delete", roots)
		case oneOf(arg, "-exec -execdir"):
			sh.findExec(expression[i+1:], roots)
			return unknown // the command may be a test, too
		case oneOf(arg, "! -not"):
			i++ // all but a few is still nearly all
		case narrowsSearch(arg, next):
			roots = []string{unknown}
		}
	}
	return strings.Join(roots, "\n")
}

// findRoots splits find's arguments into its starting points and its expression.
func findRoots(args []string) (roots, expression []string) {
	for len(args) > 0 && oneOf(args[0], "-H -L -P") {
		args = args[1:]
	}
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") && !oneOf(args[0], "! (") {
		roots = append(roots, args[0])
		args = args[1:]
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	return roots, args
}

// narrowsSearch reports whether an argument is a test that leaves most files out.
func narrowsSearch(arg, value string) bool {
	switch {
	case arg == "-type" && oneOf(value, "f d"), oneOf(arg, "-name -path") && value == "*":
		return false
	case oneOf(arg, "-depth -mindepth -maxdepth -xdev -mount -print -print0 -a -o"):
		return false
	}
	return strings.HasPrefix(arg, "-")
}

// findExec follows the command after -exec. There, rm reaches every file even without -r.
func (sh shell) findExec(command, roots []string) {
	if end := slices.IndexFunc(command, func(arg string) bool { return oneOf(arg, "; +") }); end >= 0 {
		command = command[:end]
	}
	if len(command) > 0 && path.Base(command[0]) == "rm" && slices.Contains(command, "{}") {
		sh.checkRecursive("delete", roots)
	}
	sh.child().run(substitute(command, "{}", roots), "")
}

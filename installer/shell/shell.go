// Package shell writes the command lines with which hosts call Mesh's hooks.
package shell

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"mesh/installer/host"
)

const orSucceed = " || exit 0"

// Quote makes a path one word of a POSIX command.
func Quote(path string) string { return shellquote.Join(filepath.ToSlash(path)) }

// FirstWord is the program that a line from this package starts with.
func FirstWord(line string) string {
	if words, _ := shellquote.Split(line); len(words) > 0 {
		return words[0]
	}
	return ""
}

// Plain only calls the binary, and hides every failure. The first release wrote it.
func Plain(binary string, call host.Call) string {
	return Quote(binary) + " " + call.Args + cmp.Or(call.Ending, " 2>/dev/null"+orSucceed)
}

// OnPath calls the mesh on PATH. Without one, a starting session is told.
func OnPath(call host.Call) string {
	plain := Plain("mesh", call)
	if call.IfMissing == "" {
		return plain
	}
	return strings.TrimSuffix(plain, orSucceed) + " || echo '" + call.IfMissing + "'" + orSucceed
}

// POSIX calls the binary or, once that is gone, the mesh on PATH.
// It has no braces or variables, since some hosts run it in the user's shell, which may be fish.
func POSIX(binary string, call host.Call) string {
	return strings.TrimSuffix(Plain(binary, call), orSucceed) + "; test -x " + Quote(binary) + " && exit 0; " + OnPath(call)
}

// Package cmdline reads the command lines of a POSIX shell. It runs and expands nothing.
package cmdline

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxSize is the most bytes that are parsed. The parser recurses, so a script that could nest without end is not given to it.
const MaxSize = 16 << 10

// Parse reports false for a script that is huge, or is not a POSIX shell's.
func Parse(script string) (*syntax.File, bool) {
	if len(script) > MaxSize {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	return file, err == nil
}

// Literal gives a word without its quotes, unless the shell would expand a part of it.
func Literal(word *syntax.Word) (string, bool) {
	var text strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, ok := Literal(&syntax.Word{Parts: part.Parts})
			if !ok {
				return "", false
			}
			text.WriteString(inner)
		default:
			return "", false
		}
	}
	return text.String(), true
}

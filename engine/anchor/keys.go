package anchor

import (
	"regexp"
	"strings"

	"mesh/engine/lazy"
)

// keyPattern finds the first name on a line, past the marks and keywords that may lead it.
var keyPattern = lazy.Regexp(`^\s*(?:- +)?(?:(?i:export|set|arg|env|require|gem|function|def|func|message|rpc|local|override|` +
	`create(?: or replace| unique)? (?:table|view|index|function)(?: if not exists)?) +)?["'<]?([\pL_@.][\pL\pN_@./-]*(?::[\pL][\pL\pN_:-]*(?:"))?)`)

var sectionPattern = lazy.Regexp(`^\[+([^\]]+)\]+\s*(?:[#;].*)?$`)

// keysOf outlines a file that the code index does not: a config file, a manifest, a Makefile or a script.
// One rule serves them all. A line's first name is a key, and the deeper lines below it belong to it.
func keysOf(f *file) []*piece {
	type open struct {
		piece  *piece
		indent int
	}
	const sectionIndent = -1
	var pieces []*piece
	var stack []open
	for i, line := range f.lines {
		tokens := f.tokensIn(span{i + 1, i + 1})
		if len(tokens) == 0 {
			continue
		}
		key, indent := keyOn(line, keyPattern()), indentOf(line)
		if section := keyOn(line, sectionPattern()); section != "" {
			key = section
			indent = sectionIndent
		}

		closes := tokens[0].depthChange() < 0
		for len(stack) > 0 && !closes && stack[len(stack)-1].indent >= indent {
			stack = stack[:len(stack)-1]
		}
		for _, around := range stack {
			if around.indent <= indent {
				around.piece.spans[0].last = i + 1
			}
		}
		if key == "" {
			continue
		}

		if len(stack) > 0 {
			key = stack[len(stack)-1].piece.name + "." + key
		}
		p := &piece{file: f, name: key, spans: []span{{i + 1, i + 1}}}
		pieces = append(pieces, p)
		stack = append(stack, open{p, indent})
	}
	return mergeNamesakes(pieces)
}

func keyOn(line string, pattern *regexp.Regexp) string {
	const longest = 200
	match := pattern.FindStringSubmatch(line[:min(len(line), longest)])
	if match == nil {
		return ""
	}
	return strings.Trim(match[1], `" `)
}

// indentOf counts the dash of a YAML list as indentation, since such a list may stand level with its key.
func indentOf(line string) int {
	const deepest = 64 // bounds how long a qualified name gets
	return min(len(line)-len(strings.TrimLeft(line, " \t-")), deepest)
}

package risks

import (
	"regexp"
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var (
	shellFlag   = lazy.Regexp(`\bshell\s*=\s*True\b`)
	shellName   = lazy.Regexp(`["'](?:/\w+)*/?(?:ba|z)?sh["']\)?[\s,.]*(?:args?\(\[?|\[)?["']-l?c["']\)?\s*(?:,|\.arg\()`)
	declaration = lazy.Regexp(`\b(?:def|function|fn|func|int|void|async|static|public|private)\s+$`)
	opensBody   = lazy.Regexp(`^(?:\s*:\s*\w|\)\s*\{)`)
)

// shellCommands finds the commands that a shell reads, and that are not fixed.
func (s *source) shellCommands() (found []Finding) {
	for _, at := range s.shellArguments() {
		b := s.builtAt(at)
		if s.hasOpenHole(b) && !s.isArgumentList(at, b) {
			found = append(found, s.finding(Shell, at, b.end))
		}
	}
	if s.dialect.isRuby { // its backticks run a command
		for _, l := range s.literals {
			if l.quote == '`' && s.hasOpenHole(s.builtAt(l.start)) {
				found = append(found, s.finding(Shell, l.start, l.end))
			}
		}
	}
	return found
}

// shellArguments lists the places where a command for a shell starts.
func (s *source) shellArguments() (places []int) {
	// In JavaScript, exec is as likely to be a database's.
	if !s.dialect.isJavaScript || strings.Contains(s.text, "child_process") || strings.Contains(s.text, "shelljs") {
		places = s.arguments(s.dialect.shell, "exec", "system", "open", "Open3", "spawn", "passthru", "output", "_shell")
	}
	for _, match := range matchLines(s.code, shellFlag, "True") {
		if call, found := s.openingBracket(match[0]); found {
			places = append(places, s.skipSpace(call+1))
		}
	}
	for _, match := range matchLines(s.text, shellName, `-c"`, `-c'`, "-lc") {
		if !s.isComment(match[0]) && s.code[match[1]-1] != '"' {
			places = append(places, s.skipSpace(match[1]))
		}
	}
	return places
}

// isArgumentList reports whether a command is a program and its arguments, which Ruby, PHP and Java run without a shell.
func (s *source) isArgumentList(at int, b built) bool {
	first := s.code[at:]
	isList := strings.HasPrefix(first, "[") || strings.HasPrefix(first, "*") || strings.HasPrefix(first, "new String[")
	return isList || s.dialect.isRuby && strings.HasPrefix(s.code[b.end:], ",")
}

// evals finds where a string that is not fixed is run as code.
func (s *source) evals() (found []Finding) {
	for _, at := range s.arguments(s.dialect.eval, "eval", "exec", "Function", "runIn") {
		b := s.builtAt(at)
		for len(b.holes) == 0 && strings.HasPrefix(s.code[b.end:], ",") && b.end-at < shortText { // new Function takes its parameters first
			b = s.builtAt(b.end + 1)
		}
		loadsFile := len(b.holes) == 1 && strings.Contains(b.holes[0].value, ".read(") && !strings.Contains(b.holes[0].value, "url") // as an import does
		if s.hasOpenHole(b) && !loadsFile && !s.onlyMakesNames(b) {
			found = append(found, s.finding(Eval, at, b.end))
		}
	}
	return found
}

// onlyMakesNames reports whether some code has its holes within names, as in "@#{kind}_counts", and fills none from a request.
func (s *source) onlyMakesNames(b built) bool {
	isInName := func(h hole) bool {
		lead := before(b.text, h.at)
		return strings.HasSuffix(lead, "_") || strings.HasSuffix(lead, "@") || strings.HasPrefix(b.text[h.at:], "_")
	}
	isRequested := func(h hole) bool { return s.sourceOf(h.value, b.start) == aRequest }
	hasWholeValue := slices.ContainsFunc(b.holes, func(h hole) bool { return s.isOpen(h, b.start) && !isInName(h) })
	return !hasWholeValue && !slices.ContainsFunc(b.holes, isRequested)
}

// arguments lists where the first argument starts, for each call that a pattern matches.
func (s *source) arguments(call func() *regexp.Regexp, hints ...string) (places []int) {
	if call == nil {
		return nil
	}
	for _, match := range matchLines(s.code, call, hints...) {
		at := s.skipSpace(match[1])
		if at == len(s.code) || strings.IndexByte(")=", s.code[at]) >= 0 {
			continue
		}
		afterName := strings.TrimLeftFunc(s.code[at:min(at+shortText, len(s.code))], isNamePart)
		lead := strings.TrimRightFunc(lineBefore(s.code, match[1]-1), isNamePart) // what is before the name
		startsLine := strings.TrimSpace(lead) == ""
		isDeclared := declaration().MatchString(lead) || startsLine && opensBody().MatchString(afterName)
		lacksBrackets := s.code[match[1]-1] == ' ' && s.code[at] != '"' // it may be a variable of that name
		if !isDeclared && !lacksBrackets {
			places = append(places, at)
		}
	}
	return places
}

// openingBracket finds the start of the call that a place is an argument of.
func (s *source) openingBracket(at int) (int, bool) {
	depth := 0
	for i := at; i >= max(0, at-longestExpression); i-- {
		switch {
		case s.code[i] == ')':
			depth++
		case s.code[i] == '(' && depth == 0:
			return i, true
		case s.code[i] == '(':
			depth--
		}
	}
	return 0, false
}

// matchLines finds a pattern in the lines that have one of some hints, which is many times faster than a search of the whole text.
func matchLines(text string, pattern func() *regexp.Regexp, hints ...string) (matches [][]int) {
	hints = slices.DeleteFunc(hints, func(hint string) bool { return !strings.Contains(text, hint) })
	if len(hints) == 0 {
		return nil
	}
	at := 0
	for line := range strings.Lines(text) {
		if slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(line, hint) }) {
			for _, match := range pattern().FindAllStringIndex(line, -1) {
				matches = append(matches, []int{at + match[0], at + match[1]})
			}
		}
		at += len(line)
	}
	return matches
}

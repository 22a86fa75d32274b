package risks

import (
	"slices"
	"strings"

	"mesh/engine/lazy"
)

var (
	// harmless matches a value that cannot change the meaning of a query or command: a constant, a number, what has been
	// escaped, a choice between fixed strings, or a row of parameter marks.
	harmless = lazy.Regexp(`^(?:[\w.]+(?:\.|::))?[A-Z_][A-Z\d_]+(?:$|\.join\()|^\d|^const\w*\.|\bclass\.name$|\bnow\(\)$|\?\s*["'].*:\s*["']|^["'].* if .* else ["']|["'],? ?(?:\?|%s),? ?["']|` +
		`(?i)escape|quote|sanitiz|placeholder|marks|^\(?(?:int|len|number|float)\b|intval|parseint|itoa|\.to_i\b|\.length\b`)

	assigns       = lazy.Regexp(`^[ \t]*(:?=|[+.]=)[^=>]`)
	numberFollows = lazy.Regexp(`^\??:? (?:u?int\d*|number|float\d*|[iu](?:32|64))\b`)
	numberLeads   = lazy.Regexp(`\b(?:int|long|float|double|Integer|Long) \$?$`)
)

// isHarmless goes by the start of a long value, since the pattern is slow.
func (h hole) isHarmless() bool {
	return harmless().MatchString(h.value[:min(len(h.value), shortText)])
}

func (s *source) hasOpenHole(b built) bool {
	return slices.ContainsFunc(b.holes, func(h hole) bool { return s.isOpen(h, b.start) })
}

// isOpen reports whether anything may go into a hole of the expression at some place.
func (s *source) isOpen(h hole, at int) bool {
	return !h.isHarmless() && !s.isTame(h.value, at)
}

// isTame looks back a little for what a variable holds, and reports whether that is a number or a fixed string.
func (s *source) isTame(name string, at int) bool {
	name = strings.TrimPrefix(name, "$")
	if name == "" || strings.TrimFunc(name, isNamePart) != "" {
		return false
	}
	for _, start := range s.mentionsBefore(name, at) {
		end := start + len(name)
		after := s.code[end:min(end+shortText, len(s.code))]
		if numberFollows().MatchString(after) || numberLeads().MatchString(lineBefore(s.code, start)) {
			return true
		}
		assignment := assigns().FindStringSubmatch(after)
		if assignment == nil {
			continue
		}
		value := s.builtAt(end + len(assignment[0]) - 1)
		if slices.ContainsFunc(value.holes, func(h hole) bool { return !h.isHarmless() }) {
			return false
		}
		if isAppended := strings.ContainsAny(assignment[1], "+."); !isAppended {
			return true
		}
	}
	return false
}

// mentionsBefore lists the few latest places before another at which the code has a name, the nearest first.
func (s *source) mentionsBefore(name string, at int) (places []int) {
	const most = 12
	floor := max(0, at-longestExpression)
	for len(places) < most {
		i := strings.LastIndex(s.code[floor:at], name)
		if i < 0 {
			break
		}
		at = floor + i
		if strings.TrimPrefix(wordBefore(s.code, at), "$") == "" && !strings.HasSuffix(s.code[:at], ".") {
			places = append(places, at)
		}
	}
	return places
}

package route

import (
	"iter"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

const longestChain = 64

// scanner reads the text around a call that a parser has found. It knows only brackets, strings and comments.
type scanner struct {
	text, language string
	lines          []int // where each starts
	steps          int   // that are left: nested calls are read once for each level
}

func newScanner(text, language string) *scanner {
	s := &scanner{text: text, language: language, lines: []int{0}, steps: 1<<20 + 20*len(text)}
	for line := range strings.Lines(text) {
		s.lines = append(s.lines, s.lines[len(s.lines)-1]+len(line))
	}
	return s
}

func (s *scanner) lineAt(at int) int32 {
	n, _ := slices.BinarySearch(s.lines, at+1)
	return int32(min(n, len(s.lines)-1))
}

// find lists where a name stands on a line, outside strings and comments.
func (s *scanner) find(name string, line int32) (starts []int) {
	if line < 1 || int(line) >= len(s.lines) {
		return nil
	}
	if !strings.Contains(s.text[s.lines[line-1]:s.lines[line]], name) {
		return nil
	}
	for at := s.lines[line-1]; at < s.lines[line]; {
		next := s.next(at)
		if s.text[at:next] == name {
			starts = append(starts, at)
		}
		at = next
	}
	return starts
}

func (s *scanner) comment(at int) (closer string) {
	rest, hashes := s.text[at:], s.language == "Python" || s.language == "Ruby"
	switch {
	case strings.HasPrefix(rest, "#") && (hashes || s.language == "PHP" && !strings.HasPrefix(rest, "#[")), !hashes && strings.HasPrefix(rest, "//"):
		return "\n"
	case !hashes && strings.HasPrefix(rest, "/*"):
		return "*/"
	}
	return ""
}

// next passes one name, string, comment or byte.
func (s *scanner) next(at int) int {
	if s.steps <= 0 {
		return len(s.text)
	}
	n := s.tokenLength(at)
	s.steps -= n
	return at + n
}

func (s *scanner) tokenLength(at int) int {
	rest := s.text[at:]
	if closer := s.comment(at); closer != "" {
		before, _, _ := strings.Cut(rest, closer)
		return min(len(rest), len(before)+len(strings.TrimSpace(closer)))
	}
	if rest[0] == '\\' { // in a regular expression
		return min(2, len(rest))
	}
	lifetime := s.language == "Rust" && rest[0] == '\'' && len(rest) > 2 && inName(rest[1]) && rest[2] != '\''
	if !isQuote(rest[0]) || lifetime {
		return max(1, nameLength(rest))
	}
	for i := 1; i < len(rest) && (rest[i] != '\n' || rest[0] == '`'); i++ {
		if rest[i] == rest[0] {
			return i + 1
		} else if rest[i] == '\\' && (rest[0] != '`' || s.language != "Go") {
			i++
		}
	}
	return 1
}

// skip passes space and comments.
func (s *scanner) skip(at int) int {
	for at < len(s.text) && (s.text[at] <= ' ' || s.comment(at) != "") {
		at = s.next(at)
	}
	return at
}

func (s *scanner) has(at int, text string) bool { return strings.HasPrefix(s.text[at:], text) }

// list splits at commas up to the closing bracket, which it passes. A bare list, as in Ruby, ends with its line or at a block.
func (s *scanner) list(at int, bare bool) (items []string, end int) {
	start, last, depth := -1, at, 0
	item := func() {
		if start >= 0 {
			items, start = append(items, s.text[start:last]), -1
		}
	}
	for at < len(s.text) {
		b, next := s.text[at], s.next(at)
		switch {
		case bare && depth == 0 && (b == '\n' && (start >= 0 || items == nil) || b == ';' || s.text[at:next] == "do"):
			item()
			return items, at
		case b <= ' ' || s.comment(at) != "":
		case depth == 0 && b == ',':
			item()
		case depth == 0 && (b == ')' || b == ']' || b == '}'):
			item()
			return items, next
		default:
			if start < 0 {
				start = at
			}
			if last = next; b == '(' || b == '[' || b == '{' {
				depth++
			} else if b == ')' || b == ']' || b == '}' {
				depth--
			}
		}
		at = next
	}
	item()
	return items, at
}

// read fills in a call from the place of its name, and reports whether one is written there.
func (s *scanner) read(c *call) bool {
	end := c.start + len(c.name)
	if near := s.text[end:min(end+300, len(s.text))]; s.has(end, "<") {
		closer := ">("
		if s.language == "Kotlin" {
			closer = ">"
		}
		c.typed = near[:strings.Index(near, closer)+1]
		end += len(c.typed)
	}
	switch {
	case s.has(end, "("):
		c.args, end = s.list(end+1, false)
	case s.language == "Ruby" && s.has(end, " "):
		c.args, end = s.list(end, true)
	case c.Kind != outline.Decorates && (s.language != "Kotlin" || !s.has(s.skip(end), "{")):
		return false
	}
	if at := s.skip(end); s.language == "Kotlin" && c.Kind != outline.Decorates && s.has(at, "{") || s.language == "Ruby" && s.has(at, "{") {
		_, end = s.list(at+1, false)
		c.block = s.text[at:end]
	} else if s.language == "Ruby" && s.text[at:at+nameLength(s.text[at:])] == "do" {
		end = s.blockEnd(c.Line, at)
		c.block = s.text[at:end]
	}
	c.endLine, c.chainEnd = s.lineAt(end-1), s.chainEnd(end)
	c.chained = s.text[end:c.chainEnd]
	s.readReceiver(c)
	return s.steps > 0
}

// blockEnd finds the end of a Ruby block by its indentation.
func (s *scanner) blockEnd(line int32, do int) int {
	margin := func(n int) int {
		text := s.text[s.lines[n]:s.lines[n+1]]
		return len(text) - len(strings.TrimLeft(text, " \t"))
	}
	own := margin(int(line - 1))
	for n := int(s.lineAt(do)); n+1 < len(s.lines) && s.steps > 0; n, s.steps = n+1, s.steps-1 {
		if at := s.lines[n] + margin(n); margin(n) <= own && at < len(s.text) && inName(s.text[at]) {
			if s.has(at, "end") {
				return at + len("end")
			}
			return s.lines[n]
		}
	}
	return len(s.text)
}

// chainEnd passes the calls that are made on a result.
func (s *scanner) chainEnd(end int) int {
	for range longestChain {
		at := s.skip(end)
		if s.has(at, "->") {
			at++
		} else if !s.has(at, ".") {
			break
		}
		at = s.skip(at + 1)
		if at += nameLength(s.text[at:]); !s.has(at, "(") {
			break
		}
		_, end = s.list(at+1, false)
	}
	return end
}

// links yields the name and arguments of each call in a text such as a(1).b(2).
func (s *scanner) links() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for at := 0; at < len(s.text); {
			start := at
			if at = s.next(at); !s.has(at, "(") {
				continue
			}
			args, end := s.list(at+1, false)
			if !yield(s.text[start:at], args) {
				return
			}
			at = end
		}
	}
}

// readReceiver reads backwards from a call's name.
func (s *scanner) readReceiver(c *call) {
	const reach, space = 2000, " \t\r\n"
	before, dots := s.text[max(0, c.start-reach):c.start], []string{".", "->", "::"}
	for range longestChain {
		rest := strings.TrimRight(before, space)
		dot := slices.IndexFunc(dots, func(dot string) bool { return strings.HasSuffix(rest, dot) })
		if dot < 0 || len(rest) < len(before) && s.language != "Go" { // a sentence in a comment
			break
		}
		rest = strings.TrimRight(strings.TrimSuffix(rest, dots[dot]), space)
		step := ""
		for depth := 0; rest != "" && (depth > 0 || step == "" && rest[len(rest)-1] == ')'); rest, step = rest[:len(rest)-1], "()" {
			depth += strings.Count(rest[len(rest)-1:], ")") - strings.Count(rest[len(rest)-1:], "(")
		}
		name := lastName(rest)
		before, c.receiver = rest[:len(rest)-len(name)], strings.TrimSuffix(name+step+"."+c.receiver, ".")
		if c.variable = strings.TrimSuffix(name+"."+c.variable, "."); step != "" {
			c.variable = ""
		}
	}
	c.lead = s.text[max(0, c.start-reach)+len(before) : c.start]
	line := strings.TrimSuffix(strings.TrimRight(before[strings.LastIndexByte(before, '\n')+1:], space), " new")
	if left, ok := strings.CutSuffix(line, "="); ok {
		left, _, _ = strings.Cut(left, ":") // of := or before a type
		if words := strings.Fields(left); len(words) > 0 {
			c.assigned = words[len(words)-1]
		}
	}
}

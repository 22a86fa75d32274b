package route

import (
	"iter"
	"strings"

	"mesh/engine/code/outline"
)

const (
	maxChainedCalls  = 64
	maxTypeArgBytes  = 300
	maxReceiverBytes = 2000

	whiteSpace = " \t\r\n"
)

// readCall fills in a call, given where its name starts. It reports whether a call is written there.
func (s *scanner) readCall(c *call) bool {
	end := c.start + len(c.name)
	c.typeArgs = s.typeArgsAt(end)
	end += len(c.typeArgs)

	switch {
	case s.has(end, "("):
		c.args, end = s.list(end + 1)
	case s.language == "Ruby" && s.has(end, " "):
		c.args, end = s.bareList(end)
	case c.Kind == outline.Decorates: // it needs no arguments
	case s.language == "Kotlin" && s.has(s.skipBlank(end), "{"): // nor does a call with a block
	default:
		return false
	}

	end = s.readBlock(c, end)
	c.endLine = s.lineAt(end - 1)
	c.chainEnd = s.chainEnd(end)
	c.chained = s.text[end:c.chainEnd]
	s.readReceiver(c)
	return !s.exhausted()
}

// typeArgsAt gives the type arguments at an offset, with their brackets, or "".
func (s *scanner) typeArgsAt(at int) string {
	if !s.has(at, "<") {
		return ""
	}
	closer := ">("
	if s.language == "Kotlin" { // a block may follow instead
		closer = ">"
	}
	near := s.text[at:min(at+maxTypeArgBytes, len(s.text))]
	return near[:strings.Index(near, closer)+1]
}

// readBlock reads the block that may follow a call's arguments in Kotlin and Ruby, and returns where the call ends.
func (s *scanner) readBlock(c *call, argsEnd int) (end int) {
	start := s.skipBlank(argsEnd)
	takesBraces := s.language == "Ruby" || s.language == "Kotlin" && c.Kind != outline.Decorates
	switch {
	case takesBraces && s.has(start, "{"):
		_, end = s.list(start + 1)
	case s.language == "Ruby" && s.nameAt(start) == "do":
		end = s.rubyBlockEnd(c.Line, start)
	default:
		return argsEnd
	}
	c.block = s.text[start:end]
	return end
}

// rubyBlockEnd finds the end of a do block: the next line that is indented no further than the call's.
func (s *scanner) rubyBlockEnd(callLine int32, do int) int {
	callIndent := s.indent(int(callLine))
	for line := int(s.lineAt(do)) + 1; line < len(s.lineStarts) && !s.exhausted(); line++ {
		lineStart := s.lineStarts[line-1]
		indent := s.indent(line)
		first := lineStart + indent
		if indent <= callIndent && first < len(s.text) && isNameByte(s.text[first]) {
			if s.has(first, "end") {
				return first + len("end")
			}
			return lineStart
		}
		s.budget--
	}
	return len(s.text)
}

// indent is how many spaces and tabs a line starts with.
func (s *scanner) indent(line int) int {
	text := s.text[s.lineStarts[line-1]:s.lineStarts[line]]
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// chainEnd is the offset after the calls that are made on a result.
func (s *scanner) chainEnd(end int) int {
	for range maxChainedCalls {
		at := s.skipBlank(end)
		switch {
		case s.has(at, "->"):
			at += len("->")
		case s.has(at, "."):
			at += len(".")
		default:
			return end
		}
		at = s.skipBlank(at)
		at += len(s.nameAt(at))
		if !s.has(at, "(") {
			return end
		}
		_, end = s.list(at + 1)
	}
	return end
}

// readReceiver reads backwards from a call's name: what it is called on, and what its result is assigned to.
func (s *scanner) readReceiver(c *call) {
	from := max(0, c.start-maxReceiverBytes)
	before := s.text[from:c.start]
	for range maxChainedCalls {
		rest, ok := s.trimSelector(before)
		if !ok {
			break
		}
		rest, isCall := trimArguments(rest)
		name := lastName(rest)
		before = rest[:len(rest)-len(name)]

		if isCall {
			c.receiver = prependName(name+"()", c.receiver)
			c.variable = ""
		} else {
			c.receiver = prependName(name, c.receiver)
			c.variable = prependName(name, c.variable)
		}
	}
	c.receiverText = s.text[from+len(before) : c.start]
	c.assignedTo = assignedVariable(before)
}

func prependName(name, chain string) string { return strings.TrimSuffix(name+"."+chain, ".") }

// trimSelector takes a final ".", "->" or "::" off some text, and reports whether there was one.
func (s *scanner) trimSelector(text string) (string, bool) {
	// Only Go breaks a line after a dot. Elsewhere, a dot before white space ends a sentence in a comment.
	if s.language == "Go" {
		text = strings.TrimRight(text, whiteSpace)
	}
	for _, selector := range []string{".", "->", "::"} {
		if rest, ok := strings.CutSuffix(text, selector); ok {
			return strings.TrimRight(rest, whiteSpace), true
		}
	}
	return "", false
}

// trimArguments takes a final "(...)" off some text, and reports whether there was one.
func trimArguments(text string) (string, bool) {
	if !strings.HasSuffix(text, ")") {
		return text, false
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return text[:i], true
		}
	}
	return "", true
}

// assignedVariable is the x of text that ends in "x =", "x :=", "x: Type =" or "x = new". Otherwise it is "".
func assignedVariable(text string) string {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	line = strings.TrimRight(line, whiteSpace)
	line = strings.TrimSuffix(line, " new")
	left, ok := strings.CutSuffix(line, "=")
	if !ok {
		return ""
	}
	left, _, _ = strings.Cut(left, ":")
	words := strings.Fields(left)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// chainedCalls yields the name and arguments of each call in a text such as a(1).b(2).
func chainedCalls(text, language string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		s := newScanner(text, language)
		for at := 0; at < len(text); {
			start := at
			at = s.next(at)
			if !s.has(at, "(") {
				continue
			}
			args, end := s.list(at + 1)
			if !yield(text[start:at], args) {
				return
			}
			at = end
		}
	}
}

package syntax

import "strings"

// maskC makes C and C++ readable without a preprocessor, by blanking conditionals and the macros that decorate declarations.
func maskC(source string) string {
	p := preprocessor{source: source, code: []byte(source), tokens: make([]token, 0, len(source)/8)}
	p.scan()
	p.maskMacros()
	return string(p.code)
}

type preprocessor struct {
	source string
	code   []byte
	tokens []token // of the code that is kept, without comments and directives
	open   []conditional
}

type token struct{ start, end int32 }

// conditional is an #if. All its branches are kept, unless one is only part of something: then the first stands for the rest.
type conditional struct {
	start, firstToken int // of the current branch
	balance           int // of its brackets
	dropped, settled  bool
}

func (p *preprocessor) blank(start, end int) {
	for i := start; i < end; i++ {
		if p.code[i] != '\n' {
			p.code[i] = ' '
		}
	}
}

func (p *preprocessor) scan() {
	for at := 0; at < len(p.source); {
		c, end := p.source[at], p.tokenEnd(at)
		switch {
		case c <= ' ' || c == '/' && end > at+1:
		case c == '#':
			end = p.directive(at)
		default:
			p.tokens = append(p.tokens, token{int32(at), int32(end)})
			if len(p.open) > 0 && (c == '(' || c == '{') {
				p.open[len(p.open)-1].balance++
			} else if len(p.open) > 0 && (c == ')' || c == '}') {
				p.open[len(p.open)-1].balance--
			}
		}
		at = end
	}
}

func isWordByte(c byte) bool {
	return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c >= 0x80
}

// tokenEnd is where the word, string, comment or single character at an offset ends.
func (p *preprocessor) tokenEnd(at int) int {
	s, end := p.source, at+1
	past := func(closer string) int {
		if i := strings.Index(s[at+2:], closer); i >= 0 {
			return at + 2 + i + len(closer)
		}
		return len(s)
	}
	switch c := s[at]; {
	case isWordByte(c):
		for end < len(s) && (isWordByte(s[end]) || s[end] == '\'' && c <= '9') {
			end++
		}
	case c == '/' && strings.HasPrefix(s[at:], "/*"):
		return past("*/")
	case c == '/' && strings.HasPrefix(s[at:], "//"):
		return max(at+2, past("\n")-1)
	case c == '@' && (strings.HasPrefix(s[at:], `@"`) || strings.HasPrefix(s[at:], `@$"`)): // C#'s, in which "" is a quote
		for end = at + strings.IndexByte(s[at:], '"'); end < len(s) && s[end] == '"'; {
			inner, _, _ := strings.Cut(s[end+1:], `"`)
			end += len(inner) + 2
		}
	case c == '"' && (strings.HasPrefix(s[at:], `"""`+"\n") || strings.HasPrefix(s[at:], `"""`+"\r")): // C#'s too
		return past(`"""`)
	case c == '"' || c == '\'':
		if c == '"' && at > 0 && s[at-1] == 'R' {
			if tag, _, raw := strings.Cut(s[end:min(end+17, len(s))], "("); raw && !strings.ContainsAny(tag, "\" ") {
				return past(")" + tag + `"`)
			}
		}
		for ; end < len(s) && s[end] != '\n'; end++ {
			switch s[end] {
			case c:
				return end + 1
			case '\\':
				end++
			}
		}
	}
	return min(end, len(s))
}

// directive handles the one at an offset, and returns its end.
func (p *preprocessor) directive(start int) (end int) {
	s := p.source
	for end = start; end < len(s) && (s[end] != '\n' || strings.HasSuffix(s[:end], `\`) || strings.HasSuffix(s[:end], "\\\r")); {
		next := p.tokenEnd(end)
		if s[end] == '/' && next > end+1 { // the grammar ends a macro at a comment
			p.blank(end, next)
			for i := end + 1; i < next; i++ {
				if s[i] == '\n' {
					p.code[i-1] = '\\'
				}
			}
		}
		end = next
	}
	text := strings.TrimSpace(string(p.code[start+1 : end]))
	last := len(p.open) - 1
	switch {
	case strings.HasPrefix(text, "define"), strings.HasPrefix(text, "include"):
		return end
	case strings.HasPrefix(text, "if"):
		p.open = append(p.open, conditional{start: end, firstToken: len(p.tokens), dropped: text == "if 0"})
	case last >= 0 && strings.HasPrefix(text, "el"):
		p.endBranch(start)
		settled := p.open[last].settled
		p.open[last] = conditional{start: end, firstToken: len(p.tokens), dropped: settled, settled: settled}
	case last >= 0 && strings.HasPrefix(text, "endif"):
		p.endBranch(start)
		p.open = p.open[:last]
	}
	p.blank(start, end)
	return end
}

func (p *preprocessor) endBranch(end int) {
	last := len(p.open) - 1
	branch := &p.open[last]
	if branch.dropped && last < maxDepth {
		p.blank(branch.start, end)
		p.tokens = p.tokens[:branch.firstToken]
		return
	}
	if last > 0 {
		p.open[last-1].balance += branch.balance
	}
	final := p.word(len(p.tokens) - 1)
	branch.settled = branch.balance != 0 || len(p.tokens) > branch.firstToken && final != ";" && final != "}" && final != "," && !isMacroName(final)
}

// word is the text of a token, or empty past either end.
func (p *preprocessor) word(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.source[p.tokens[i].start:p.tokens[i].end]
}

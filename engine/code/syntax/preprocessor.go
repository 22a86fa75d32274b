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

// conditional is an #if. All its branches are kept, unless one is only part of a statement: then the later ones are dropped.
type conditional struct {
	start, firstToken int  // of the current branch
	balance           int  // of its brackets
	dropped           bool // the current branch is blanked out
	dropRest          bool // so are all that follow
}

func (p *preprocessor) blank(start, end int) {
	for i := start; i < end; i++ {
		if p.code[i] != '\n' {
			p.code[i] = ' '
		}
	}
}

// scan collects the tokens, and blanks out directives and the branches that are dropped.
func (p *preprocessor) scan() {
	for at := 0; at < len(p.source); {
		c := p.source[at]
		end := p.tokenEnd(at)
		switch {
		case c <= ' ' || c == '/' && end > at+1: // white space or a comment
		case c == '#':
			end = p.directive(at)
		default:
			p.tokens = append(p.tokens, token{int32(at), int32(end)})
			p.countBracket(c)
		}
		at = end
	}
}

func (p *preprocessor) countBracket(c byte) {
	if len(p.open) == 0 {
		return
	}
	switch c {
	case '(', '{':
		p.open[len(p.open)-1].balance++
	case ')', '}':
		p.open[len(p.open)-1].balance--
	}
}

// directive handles the one at an offset, and returns its end.
func (p *preprocessor) directive(start int) (end int) {
	end = p.directiveEnd(start)
	text := strings.TrimSpace(string(p.code[start+1 : end]))
	last := len(p.open) - 1
	switch {
	case strings.HasPrefix(text, "define"), strings.HasPrefix(text, "include"):
		return end
	case strings.HasPrefix(text, "if"):
		p.open = append(p.open, conditional{start: end, firstToken: len(p.tokens), dropped: text == "if 0"})
	case last >= 0 && strings.HasPrefix(text, "el"):
		p.endBranch(start)
		drop := p.open[last].dropRest
		p.open[last] = conditional{start: end, firstToken: len(p.tokens), dropped: drop, dropRest: drop}
	case last >= 0 && strings.HasPrefix(text, "endif"):
		p.endBranch(start)
		p.open = p.open[:last]
	}
	p.blank(start, end)
	return end
}

// directiveEnd passes a directive and its continued lines. It blanks the comments, at which the grammar would end a macro.
func (p *preprocessor) directiveEnd(start int) int {
	s := p.source
	end := start
	for end < len(s) {
		if s[end] == '\n' && !strings.HasSuffix(s[:end], `\`) && !strings.HasSuffix(s[:end], "\\\r") {
			break
		}
		next := p.tokenEnd(end)
		if s[end] == '/' && next > end+1 {
			p.blank(end, next)
			for i := end + 1; i < next; i++ {
				if s[i] == '\n' {
					p.code[i-1] = '\\'
				}
			}
		}
		end = next
	}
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
	empty := len(p.tokens) <= branch.firstToken
	finished := empty || final == ";" || final == "}" || final == "," || isMacroName(final)
	branch.dropRest = branch.balance != 0 || !finished
}

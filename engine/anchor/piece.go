package anchor

import (
	"slices"
	"strings"

	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// span is a run of lines, counted from 1.
type span struct{ first, last int }

// piece is a definition, a key with its value, or a whole file.
type piece struct {
	file     *file
	name     string // qualified, as in Server.Close or scripts.test
	spans    []span // several for overloads
	callable bool
	isType   bool
	isFile   bool
}

// String names the piece for a reader.
func (p *piece) String() string {
	if p.isFile {
		return p.file.path
	}
	return p.name + " in " + p.file.path
}

// answersTo reports whether a fact could call the piece by a name, such as Close, Server.Close or http.Server.Close.
func (p *piece) answersTo(name string) bool {
	if p.name == name || strings.HasSuffix(p.name, "."+name) {
		return true
	}
	qualifier, isQualified := strings.CutSuffix(name, "."+p.name)
	return isQualified && identifier.Occurs(p.file.path, identifier.Last(qualifier))
}

func (p *piece) isMemberOf(other *piece) bool {
	return other.isType && p.file == other.file && strings.HasPrefix(p.name, other.name+".")
}

// tokens gives the piece's code, with its decorators.
func (p *piece) tokens() []token {
	if len(p.spans) == 1 {
		return p.file.tokensIn(p.withLead(p.spans[0]))
	}
	var tokens []token
	for _, s := range p.spans {
		tokens = append(tokens, p.file.tokensIn(p.withLead(s))...)
	}
	return tokens
}

// lines gives the piece's text, with its decorators and comment.
func (p *piece) lines() []string {
	var lines []string
	for _, s := range p.spans {
		s = p.withLead(s)
		lines = append(lines, p.file.lines[s.first-1:min(s.last, len(p.file.lines))]...)
	}
	return lines
}

// codeLines is lines without the comments, other than one that deprecates.
func (p *piece) codeLines() (lines []string) {
	hasCode := map[int]bool{}
	for _, t := range p.tokens() {
		for i := range strings.Count(t.text, "\n") + 1 {
			hasCode[int(t.line)+i] = true
		}
	}
	for _, s := range p.spans {
		for n := p.withLead(s).first; n <= min(s.last, len(p.file.lines)); n++ {
			if line := p.file.lines[n-1]; hasCode[n] || deprecationPattern().MatchString(line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// withLead extends a definition upwards over its decorators and its comment.
func (p *piece) withLead(s span) span {
	const longest = 60
	depth := 0 // of the brackets of a decorator that spans lines
	for line := s.first - 1; p.file.isCode && line >= max(1, s.first-longest); line-- {
		text := strings.TrimSpace(p.file.lines[line-1])
		tokens := p.file.tokensIn(span{line, line})
		for _, t := range tokens {
			if t.isOneOf("()[]") {
				depth -= t.depthChange()
			}
		}
		isComment := len(tokens) == 0 && text != "" && !strings.Contains(text, `"""`)
		switch {
		case depth > 0:
		case depth == 0 && (isComment || isDecorator(text)):
			s.first = line
		default:
			return s
		}
	}
	return s
}

func isDecorator(line string) bool {
	isAttribute := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") // as in C#
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#[") || isAttribute
}

// signatures gives the tokens of a function's parameters, or nothing for other pieces.
func (p *piece) signatures() (tokens []token) {
	if !p.callable {
		return nil
	}
	for _, s := range p.spans {
		all := p.file.tokensIn(s)
		name := slices.IndexFunc(all, func(t token) bool { return t.text == identifier.Last(p.name) })
		all = all[name+1:] // past a Go receiver
		if open := slices.IndexFunc(all, func(t token) bool { return t.isOneOf("(") }); open >= 0 {
			tokens = append(tokens, bracketed(all[open:])...)
		}
	}
	return tokens
}

// bracketed gives the tokens from an opening bracket to the one that closes it.
func bracketed(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		depth += t.depthChange()
		if depth <= 0 {
			return tokens[:i+1]
		}
	}
	return tokens
}

var deprecationPattern = lazy.Regexp(`(?i)[@\[][\w.]*(deprecated|obsolete)|^\W*deprecated\b|^\W*\.\. deprecated|= *[\w.]*deprecate\w*\(`)

// isDeprecated looks for the marks that languages have for it, above a definition or at the start of its docstring.
func (p *piece) isDeprecated() bool {
	if !p.file.isCode || p.isFile {
		return false
	}
	for _, s := range p.spans {
		lines := p.file.lines[p.withLead(s).first-1 : min(s.first, len(p.file.lines))]
		if s.last > s.first && strings.Contains(p.file.lines[s.first], `"""`) {
			lines = append(slices.Clip(lines), p.file.lines[s.first])
		}
		if !slices.ContainsFunc(lines, deprecationPattern().MatchString) {
			return false // one overload is still in use
		}
	}
	return true
}

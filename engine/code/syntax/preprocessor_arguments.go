package syntax

import "strings"

// maskArgument makes an expression of what only a macro can take, such as a type or an operator, if that starts at i.
// The grammar would take the call around it for a declaration.
func (p *preprocessor) maskArgument(i int) {
	word, before := p.word(i), p.word(i-1)
	switch {
	case strings.HasPrefix(word, "PRI") && strings.HasPrefix(before, `"`): // "%" PRIu64
		p.blankTokens(i, i+1)
	case before != "(" && before != ",": // no argument starts here
	case before == "," && isComparison(word):
		end := i + 1
		if p.word(end) == "=" {
			end++
		}
		if next := p.word(end); next == ")" || next == "," {
			p.blankTokens(i-1, end)
		}
	default:
		p.maskType(i)
	}
}

// maskType leaves only the name of a type such as `const struct event *`, unless it is alone in its brackets, as in a cast.
func (p *preprocessor) maskType(i int) {
	name := i
	for isTypePrefix(p.word(name)) && isName(p.word(name+1)) {
		name++
	}
	end := name + 1
	for p.word(end) == "*" {
		end++
	}
	next := p.word(end)
	endsArgument := next == "," || next == ")" && p.word(i-1) != "("
	if !isName(p.word(name)) || !endsArgument {
		return
	}

	if name > i {
		p.blankTokens(i, name)
	}
	if end > name+1 {
		p.blankTokens(name+1, end)
	}
}

func isComparison(word string) bool { return word == "<" || word == ">" || word == "=" || word == "!" }

func isTypePrefix(word string) bool {
	return word == "const" || word == "struct" || word == "union" || word == "enum" || word == "unsigned" || word == "long"
}

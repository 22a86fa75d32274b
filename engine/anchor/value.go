package anchor

import (
	"slices"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// Value is one that a fact cites, and the name that the code gives it. A 3 somewhere else is no comfort.
type Value struct {
	Name      Hash `json:"name"`
	Value     Hash `json:"is"`
	Formula   Hash `json:"formula,omitempty"`   // the arithmetic or unit around it, as in 30 * time.Second
	Parameter bool `json:"parameter,omitempty"` // it is a parameter's default
}

const (
	maxValues = 6
	// shortClause is how many tokens may follow a name for a value among them to plainly be that name's.
	shortClause = 24
)

// valuesIn pairs each of a fact's values with the nearest name before it that the fact speaks of.
// texts is the parts of the fact that this accounts for.
func valuesIn(p *piece, s *statement) (values []Value, texts []string) {
	for _, text := range s.candidateValues(p) {
		value, name := pair(p, p.signatures(), text, s)
		value.Parameter = name != ""
		if name == "" {
			value, name = pair(p, p.tokens(), text, s)
		}
		if name != "" && len(values) < maxValues {
			values = append(values, value)
			texts = slices.Concat(texts, []string{text}, termsOf(name))
		}
	}
	return values, texts
}

// candidateValues adds, for a constant or a key, the plain words of a fact, as in "the log level is debug".
func (s *statement) candidateValues(p *piece) []string {
	if p.callable || p.isType || p.isFile || len(p.tokens()) > shortClause {
		return s.values
	}
	values := slices.Clone(s.values)
	for _, w := range s.spelled {
		if !identifier.Occurs(p.name, w) && !slices.Contains(values, w) {
			values = append(values, w)
		}
	}
	return values
}

// pair prefers a name that the fact spells out to one that only shares a word with it.
func pair(p *piece, tokens []token, text string, s *statement) (_ Value, name string) {
	spelledOut := func(t token) bool { return s.hasName(t.text) || slices.Contains(s.spelled, t.text) }
	related := func(t token) bool {
		return slices.ContainsFunc(p.file.termsOf(t), func(term string) bool { return s.terms[term] })
	}
	own := func(t token) bool { return !p.callable && !p.isType && identifier.Occurs(p.name, t.text) }
	for _, isName := range []func(token) bool{spelledOut, related, own} {
		for at, t := range tokens {
			if !p.file.isValue(t, text) {
				continue
			}
			for i := at - 1; i >= 0 && at-i <= longClause; i-- {
				name := tokens[i]
				if name.kind != punctuation && name.kind != number && isName(name) && i+len(clauseAfter(tokens, i)) >= at {
					return Value{Name: hashOf(name.text), Value: hashOf(text), Formula: formulaAt(tokens, at, text)}, name.text
				}
			}
		}
	}
	return Value{}, ""
}

// longClause bounds the search for a value's name, as in a long list.
const longClause = 200

// clauseAfter gives what follows a name, up to the end of its parameter, field, argument or statement.
func clauseAfter(tokens []token, name int) []token {
	rest := tokens[name+1:]
	depth := 0
	for i, t := range rest {
		if depth == 0 && (t.isOneOf(",;") || endsLine(tokens, name+i)) {
			return rest[:i]
		}
		depth += t.depthChange()
		if depth < 0 || i == longClause {
			return rest[:i]
		}
	}
	return rest
}

var numberPattern = lazy.Regexp(`\d+(?:\.\d+)*`)

// isValue reports whether a token is a value as a fact spells it. Outside code, "18" is also ^18.2.0.
func (f *file) isValue(t token, text string) bool {
	switch {
	case t.kind == punctuation:
		return false
	case t.kind == word:
		return strings.EqualFold(t.text, text) && isKeywordValue(text) || !f.isCode && t.text == text
	case t.text == text, t.kind == number && plainNumber(t.text) == text:
		return true
	case text == "" || !isDigit(text[0]) || f.isCode && t.kind == number:
		return false
	}
	return slices.ContainsFunc(numberPattern().FindAllString(t.text, 4), func(n string) bool {
		return n == text || strings.HasPrefix(n, text+".")
	})
}

// isSameFraction takes 0.50 for 0.5. Outside code it does not, since version 3.10 is not 3.1.
func (f *file) isSameFraction(t token, text string) bool {
	isFraction := func(s string) bool { return strings.Count(s, ".") == 1 }
	return f.isCode && t.kind == number && isFraction(t.text) && isFraction(text) &&
		strings.TrimRight(t.text, "0") == strings.TrimRight(text, "0")
}

func isKeywordValue(text string) bool {
	return slices.Contains([]string{"true", "false", "none", "null", "nil"}, strings.ToLower(text))
}

// plainNumber spells 10_000, 10,000, 10000.0 and 10000ms alike.
func plainNumber(text string) string {
	text = strings.ToLower(strings.TrimPrefix(text, "v"))
	text = strings.ReplaceAll(text, "_", "")
	text = strings.ReplaceAll(text, ",", "")
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		return text
	}
	text = text[:lengthWhile(text, func(r rune) bool { return r == '.' || '0' <= r && r <= '9' })]
	if whole, isWhole := strings.CutSuffix(text, ".0"); isWhole && !strings.Contains(whole, ".") {
		return whole
	}
	return text
}

// formulaAt hashes a number with its unit and the arithmetic that it is part of. It is 0 for a value that stands alone.
func formulaAt(tokens []token, at int, text string) Hash {
	const operators = "*/+-<."
	t := tokens[at]
	isVersion := strings.Count(t.text, ".") > strings.Count(text, ".") || !isDigit((t.text + " ")[0])
	if text == "" || !isDigit(text[0]) || isVersion {
		return 0
	}
	from, to := at, at+1
	for from > 0 && (tokens[from-1].isOneOf(operators) || tokens[from].isOneOf(operators) && tokens[from-1].kind != punctuation) {
		from--
	}
	for to < len(tokens) && !endsLine(tokens, to-1) && (tokens[to].isOneOf(operators) || tokens[to-1].isOneOf(operators)) {
		to++
	}
	if to-from == 1 && strings.Trim(t.text, "0123456789._") == "" {
		return 0
	}
	return hashTokens(tokens[from:to])
}

// check compares a value with a piece as it is now. It gives a finding only if the value no longer holds.
func (v Value) check(p *piece, s *statement) finding {
	i := slices.IndexFunc(slices.Concat(s.values, s.spelled), func(text string) bool { return hashOf(text) == v.Value })
	if i < 0 {
		return finding{}
	}
	text := slices.Concat(s.values, s.spelled)[i]
	tokens := p.tokens()
	if v.Parameter {
		tokens = p.signatures()
	}

	found := finding{Doubtful, p.String() + " no longer has " + text}
	if slices.ContainsFunc(tokens, func(t token) bool { return p.file.isValue(t, text) }) {
		found.reason = p.String() + " has changed"
	}
	for i, t := range tokens {
		if hashOf(t.text) != v.Name {
			continue
		}
		clause := clauseAfter(tokens, i)
		for j, value := range clause {
			isSame := p.file.isValue(value, text) || p.file.isSameFraction(value, text)
			if isSame && formulaAt(tokens, i+1+j, text) == v.Formula {
				return finding{}
			}
		}
		if found.level != Stale && p.file.holdsAnother(clause, text) {
			found = finding{Stale, describeValue(p, t.text, clause)}
		}
	}
	if boundPattern().MatchString(s.Text) {
		found.level = Doubtful // another value may well keep within the bound
	}
	return found
}

// boundPattern finds a rule that sets a bound, as in "never set MaxTries above 5".
var boundPattern = lazy.Regexp(`(?i)\b(?:never|must|should|keep|don.t|do not)\b[^.;]*` +
	`\b(?:above|below|over|under|beyond|exceed|at (?:most|least)|(?:more|less|higher|lower) than) \W?\d`)

// holdsAnother reports whether a clause plainly gives its name another value than the one cited.
func (f *file) holdsAnother(clause []token, text string) bool {
	if len(clause) > shortClause || slices.ContainsFunc(clause, func(t token) bool { return f.isValue(t, text) }) {
		return false
	}
	return slices.ContainsFunc(assigned(clause), func(t token) bool {
		return t.kind == number || t.kind == quoted || t.kind == word && (!f.isCode || isKeywordValue(t.text))
	})
}

// assigned drops the type that may stand between a name and its value.
func assigned(clause []token) []token {
	for _, mark := range []string{"=", ":"} {
		if i := slices.IndexFunc(clause, func(t token) bool { return t.isOneOf(mark) }); i >= 0 {
			return clause[i+1:]
		}
	}
	return clause
}

func describeValue(p *piece, name string, clause []token) string {
	subject := p.String()
	if !strings.HasSuffix(p.name, name) {
		subject = name + " of " + subject
	}
	tokens := assigned(clause)
	if p.file.hasSecretAt(tokens) {
		return subject + " has another value"
	}

	var value strings.Builder
	for i, t := range tokens {
		if i > 0 && (t.kind != punctuation && tokens[i-1].kind != punctuation || t.isOneOf("*+") || tokens[i-1].isOneOf("*+,")) {
			value.WriteByte(' ')
		}
		if t.kind == quoted {
			value.WriteString(`"` + t.text + `"`)
		} else {
			value.WriteString(t.text)
		}
	}
	return subject + " is now " + guard.OneLine(guard.Quoted(value.String(), longestQuote))
}

// hasSecretAt judges the lines of some tokens as the file has them. The guard might not know them once they are spelled anew.
func (f *file) hasSecretAt(tokens []token) bool {
	s := span{first: int(tokens[0].line)}
	for _, t := range tokens {
		s.last = max(s.last, int(t.line)+strings.Count(t.text, "\n"))
	}
	return slices.ContainsFunc(f.lines[s.first-1:s.last], f.passage(s).HasSecretIn)
}

package syntax

import "strings"

// markup walks the HTML of a component, and adds the scripts and expressions in it to an excerpt.
type markup struct {
	*excerpt
	at int // in the text

	// open starts an expression in text. If it is one brace, it does so in tags too.
	open       string
	expression func(offset int, code string)
	attribute  func(name string, offset int, value string) // the offset is the value's
	component  func(tag string) string                     // the name in code of a tag, or empty for one of HTML's
}

func (m *markup) read() {
	m.isComponent = true
	for m.at < len(m.text) {
		switch {
		case m.accept("<!--"):
			m.until("-->")
		case m.accept("<"):
			m.readTag()
		case m.accept(m.open):
			m.readExpression()
		default:
			m.at++
		}
	}
}

func (m *markup) accept(prefix string) bool {
	found := strings.HasPrefix(m.text[m.at:], prefix)
	if found {
		m.at += len(prefix)
	}
	return found
}

// until reads past the next closer, and returns what came before it.
func (m *markup) until(closer string) string {
	before, _, closed := strings.Cut(m.text[m.at:], closer)
	m.at = min(m.at+len(before)+len(closer), len(m.text))
	m.broken = m.broken || !closed
	return before
}

// word reads up to white space or one of some characters.
func (m *markup) word(stops string) string {
	start := m.at
	for m.at < len(m.text) && m.text[m.at] > ' ' && strings.IndexByte(stops, m.text[m.at]) < 0 {
		m.at++
	}
	return m.text[start:m.at]
}

func (m *markup) skipSpace() {
	for m.at < len(m.text) && m.text[m.at] <= ' ' {
		m.at++
	}
}

// readExpression starts after the opening braces.
func (m *markup) readExpression() {
	start := m.at
	if m.open == "{{" {
		m.expression(start, m.until("}}"))
		return
	}
	m.at += lengthInBraces(m.text[start:])
	m.expression(start, m.text[start:m.at])
	if !m.accept("}") {
		m.broken = true
	}
}

// readTag starts after the "<".
func (m *markup) readTag() {
	start := m.at
	tag := m.word("/><{")
	if tag == "" || !isName(tag[:1]) { // a closing tag, or a comparison in text
		return
	}
	if name := m.component(tag); name != "" {
		m.add(start, ";"+name+"();")
	}
	attributes := m.readAttributes()
	if strings.HasSuffix(m.text[:m.at], "/>") {
		return
	}

	switch tag {
	case "script":
		start = m.at
		m.addScript(start, m.until("</script"), attributes)
	case "style", "i18n", "docs":
		m.until("</" + tag)
	}
}

func (m *markup) addScript(offset int, code string, attributes map[string]string) {
	if kind := attributes["type"]; kind != "" && kind != "module" && !strings.HasSuffix(kind, "script") {
		return // data, such as JSON
	}
	switch attributes["lang"] {
	case "tsx":
		m.extension = ".tsx"
	case "ts", "typescript":
		if m.extension == ".js" {
			m.extension = ".ts"
		}
	}
	m.add(offset, code)
}

// readAttributes reads to the end of a tag.
func (m *markup) readAttributes() map[string]string {
	attributes := map[string]string{}
	for m.skipSpace(); m.at < len(m.text) && !m.accept(">"); m.skipSpace() {
		if m.open == "{" && m.accept("{") {
			m.readExpression()
			continue
		}
		name := m.word("=>")
		offset, value := m.at, ""
		m.skipSpace()
		if m.accept("=") {
			m.skipSpace()
			offset = m.at
			value = m.readValue()
		}
		attributes[name] = value
		m.attribute(name, offset, value)
	}
	return attributes
}

// readValue reads an attribute's value, and the expressions in it.
func (m *markup) readValue() string {
	closers := " \t\r\n>"
	quoted := m.accept(`"`) || m.accept("'") || m.accept("`")
	if quoted {
		closers = m.text[m.at-1 : m.at]
	}
	start := m.at
	// In Astro, a brace between quotes is text.
	hasExpressions := m.open == "{" && (!quoted || m.extension != ".tsx" || closers == "`")
	for m.at < len(m.text) && strings.IndexByte(closers, m.text[m.at]) < 0 {
		if hasExpressions && m.accept("{") {
			m.readExpression()
		} else {
			m.at++
		}
	}
	value := m.text[start:m.at]
	if quoted {
		m.accept(closers)
	}
	return value
}

// addValue adds an expression as a statement. Between square brackets it may also be empty, a list or a spread.
func (m *markup) addValue(offset int, code string) {
	m.add(offset, ";["+code)
	m.add(offset+len(code), "];")
}

// lengthInBraces is how much code comes before the brace that closes it.
func lengthInBraces(code string) int {
	depth := 0
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '{':
			depth++
		case '}':
			if depth == 0 {
				return i
			}
			depth--
		case '"', '\'':
			if i == 0 || !isWordByte(code[i-1]) { // after a letter, it is an apostrophe in markup
				i += lengthOfString(code[i:])
			}
		}
	}
	return len(code)
}

// lengthOfString is the offset of the quote that ends a string, or 0 if its line has none.
func lengthOfString(code string) int {
	for i := 1; i < len(code) && code[i] != '\n'; i++ {
		switch code[i] {
		case '\\':
			i++
		case code[0]:
			return i
		}
	}
	return 0
}

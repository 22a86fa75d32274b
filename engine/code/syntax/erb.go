package syntax

import "strings"

// readERB takes the Ruby out of a template's tags. It goes in a lambda, since a template's variables are its own.
func readERB(e *excerpt) {
	e.extension = ".rb"
	e.add(0, "-> {")
	for at := 0; ; {
		found := strings.Index(e.text[at:], "<%")
		if found < 0 {
			break
		}
		at += found + len("<%")
		if strings.HasPrefix(e.text[at:], "%") { // <%% is the text <%
			continue
		}
		code, _, closed := strings.Cut(e.text[at:], "%>")
		if !closed {
			e.broken = true
		}
		if !strings.HasPrefix(code, "#") {
			e.add(at, strings.TrimSuffix(strings.TrimLeft(code, "=-"), "-"))
		}
		at += len(code)
	}
	e.add(len(e.text), "}")
}

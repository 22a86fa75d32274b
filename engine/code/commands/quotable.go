package commands

import (
	"mesh/engine/guard"
	"mesh/engine/lazy"
)

// maxLength bounds a command and its source, in characters. A longer one is left out, since a cut one would be wrong.
const maxLength = 120

var (
	// plainCommand has no variable, substitution, pipe, redirection or markup. It may begin by changing the folder.
	plainCommand = lazy.Regexp(`^(cd [\w./@-]+ && )?[\w ./:=,+@*!'"\[\]-]+$`)
	plainPath    = lazy.Regexp(`^[\w ./+@-]+$`)
	// outsideReference is an address, or a credential even if its value looks harmless.
	outsideReference = lazy.Regexp(`(?i)://|\b(curl|wget)\b|token|secret|passw|credential|api.?key|[._-]key=`)
)

// isQuotable reports whether a stranger's command may be shown to an agent as it stands.
func isQuotable(c Command) bool {
	if !plainCommand().MatchString(c.Text) || !plainPath().MatchString(c.Source) {
		return false
	}
	return !outsideReference().MatchString(c.Text) && len(c.Text) <= maxLength && len(c.Source) <= maxLength
}

// passesGuard is the costly check, so it is kept for the few commands that are about to be chosen.
func passesGuard(c Command) bool {
	for _, text := range []string{c.Text, c.Source} {
		checked := guard.Bounded(text, maxLength)
		if checked.String() != text || checked.GivesOrders() {
			return false
		}
	}
	return true
}

package code

import (
	"mesh/engine/code/index"
	"mesh/engine/lazy"
)

// parameterTag matches the line on which a doc starts to list parameters, results or errors, in the styles of
// Sphinx, Javadoc, Doxygen, Google and NumPy.
var parameterTag = lazy.Regexp(`(?m)^\s*(?:` +
	`:(?:param|type|returns?|rtype|raises?)\b|` +
	`[@\\](?:param|returns?|throws)\b|` +
	`(?:Args|Returns|Raises):\s*$|` +
	`(?:Parameters|Returns)\n\s*-{3,})`)

// withoutParameters keeps what a doc says before its parameters, which a hit's signature has already.
func withoutParameters(doc string) string {
	tag := parameterTag().FindStringIndex(doc)
	if tag == nil || tag[0] == 0 {
		return doc
	}
	return doc[:tag[0]]
}

// summaryOf is the part of a symbol's doc that a search may quote. A document's section has no parameters, whatever it quotes.
func summaryOf(s index.Symbol, doc string) string {
	if !s.Def().Kind.IsCallable() && !s.Def().Kind.IsType() {
		return doc
	}
	return withoutParameters(doc)
}

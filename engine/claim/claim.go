// Package claim compares two short statements about a project: whether they are one text, and whether they plainly conflict.
//
// A conflict asks someone to settle it, so the rules cover only what is nearly always right: two
// sentences that are the same but for one point. Anything subtler is left to whoever reads both.
package claim

import (
	"slices"
	"strings"

	"mesh/engine/lexicon"
)

// maxBytes is the length beyond which a text is a document, which no one claim overturns.
const maxBytes = 1000

// Statement is a text made ready for comparing.
type Statement struct {
	words []word  // the whole text
	point outline // its first sentence, without the reasons given for it
}

// Parse reads a text. A document or a block of code conflicts with nothing.
func Parse(text string) Statement {
	if len(text) > maxBytes || strings.Contains(text, "\n    ") || strings.Contains(text, "\n\t") {
		return Statement{}
	}
	words := readWords(text)
	return Statement{words: words, point: outlineOf(mainPoint(words))}
}

// mainPoint cuts words at the end of the first sentence, or where a reason begins. A question makes no point.
func mainPoint(words []word) []word {
	for i, w := range words {
		switch {
		case w.is(reasons):
			return words[:i]
		case w.stop == '?':
			return nil
		case w.stop == '.' || w.stop == '!' || w.stop == ';':
			return words[:i+1]
		}
	}
	return words
}

// AnnouncesChange reports whether the text says that things used to be otherwise, as a correction tends to.
func (s Statement) AnnouncesChange() bool {
	for i, w := range s.words {
		isRoutine := wordAt(s.words, i-1).is(presentBe) // "old logs are removed"
		if w.is(changeAdverbs) || w.is(changeVerbs) && !isRoutine {
			return true
		}
	}
	return false
}

// Alternatives lists the tools that do the same job as one that the text names.
func (s Statement) Alternatives() []string {
	var names []string
	for _, tool := range toolsIn(s.words) {
		names = append(names, tool.Alternatives()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NamesRivalOf reports whether the two texts name different tools for one job.
func (s Statement) NamesRivalOf(other Statement) bool {
	theirs := toolsIn(other.words)
	return slices.ContainsFunc(toolsIn(s.words), func(own lexicon.Tool) bool {
		return slices.ContainsFunc(theirs, own.Replaces)
	})
}

func toolsIn(words []word) []lexicon.Tool {
	var tools []lexicon.Tool
	for _, w := range words {
		if w.isTool() {
			tools = append(tools, w.tool)
		}
	}
	return tools
}

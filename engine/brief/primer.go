package brief

import (
	"strings"
	"unicode/utf8"

	"mesh/engine/markdown"
)

// withPrimer adds what the repository tells of itself, in the room that all else has left.
// So it gives way as memories and tasks arrive, from its last line up, and is never counted as left out.
func (b *builder) withPrimer(brief Brief) Brief {
	const shortestLine = len("- Test: `tox` (tox.ini)\n")
	s := &section{heading: "How to work here"}
	budget := b.request.MaxTokens * markdown.CharsPerToken
	room := budget - utf8.RuneCountInString(brief.Markdown)
	if b.Primer == nil || room < len(s.headingLine())+shortestLine {
		return brief
	}
	for line := range b.Primer {
		s.add(markdown.Inline(line))
		used := s.show(&s.entries[len(s.entries)-1], room, budget)
		room -= used
		if used == 0 || room < shortestLine {
			break
		}
	}

	end := strings.LastIndex(brief.Markdown, footerLead)
	if end < 0 {
		end = len(brief.Markdown)
	}
	brief.Markdown = brief.Markdown[:end] + render([]*section{s}) + brief.Markdown[end:]
	brief.EstimatedTokens = markdown.Tokens(brief.Markdown)
	return brief
}

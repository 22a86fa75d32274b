package hooks

import (
	"strings"

	"mesh/engine/markdown"
	"mesh/engine/tally"
)

// passage is a part of what a hook may say, which holds some things of one kind.
type passage struct {
	kind  tally.Kind
	count int
	text  string
}

// countAs says what a text holds, and returns it. It is counted only if it is then told.
func (h *handler) countAs(kind tally.Kind, count int, text string) string {
	if text != "" {
		h.passages = append(h.passages, passage{kind, count, text})
	}
	return text
}

// countTold counts the passages in a text that the host has taken. Whatever else it holds is one notice.
func (h *handler) countTold(text string) {
	if h.project == nil {
		return
	}
	var entries []tally.Entry
	for _, p := range h.passages {
		before, after, found := strings.Cut(text, p.text)
		if found {
			entries = append(entries, tally.Entry{Kind: p.kind, Count: p.count, Tokens: markdown.Tokens(p.text)})
			text = before + after
		}
	}
	if strings.TrimSpace(text) != "" {
		entries = append(entries, tally.Entry{Kind: tally.Notice, Count: 1, Tokens: markdown.Tokens(text)})
	}
	h.project.Count(entries...)
}

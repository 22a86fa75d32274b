package facts

import (
	"fmt"
	"strings"

	"mesh/capture/transcript"
	"mesh/engine/guard"
)

// How much of a conversation a model gets, in bytes.
const (
	maxParagraph = 2000
	maxPiece     = 12_000
	maxExcerpt   = 16 * maxPiece
)

// Excerpt is the end of a conversation, for a model to read.
type Excerpt struct {
	Shortened bool // its start was left out

	paragraphs []transcript.Message
	size       int
}

// Read takes a passage from Prose. Without its headings, a bug report would pass for a description, so it is left out.
func (e *Excerpt) Read(passage Passage) {
	if passage.IsReport {
		return
	}
	for _, paragraph := range passage.Paragraphs {
		e.add(paragraph)
	}
}

func (e *Excerpt) add(paragraph transcript.Message) {
	if len(paragraph.Text) > maxParagraph { // one so long was pasted, not written
		return
	}
	paragraph.Text = strings.Clone(paragraph.Text) // a part of a message would keep all of it in memory
	e.paragraphs = append(e.paragraphs, paragraph)
	e.size += lineSize(paragraph)

	for e.size > maxExcerpt {
		e.size -= lineSize(e.paragraphs[0])
		e.paragraphs = e.paragraphs[1:]
		e.Shortened = true
	}
}

// lineSize is the most that a paragraph takes up in a Piece.
func lineSize(paragraph transcript.Message) int {
	return len(paragraph.Text) + len("[999] assistant: \n")
}

// Piece is the text of one request: a numbered line for each paragraph.
type Piece struct {
	Text    guard.Text
	sources []transcript.Source
}

// Pieces passes the excerpt through the guard. It sees each piece whole, so as to find a secret that spans lines.
func (e *Excerpt) Pieces() (pieces []Piece) {
	rest := e.paragraphs
	for len(rest) > 0 {
		var text strings.Builder
		var sources []transcript.Source
		for len(rest) > 0 && text.Len()+lineSize(rest[0]) <= maxPiece {
			paragraph := rest[0]
			rest = rest[1:]
			sources = append(sources, paragraph.Source)
			fmt.Fprintf(&text, "[%d] %s: %s\n", len(sources), speakerName(paragraph.Speaker), guard.Bounded(paragraph.Text, maxParagraph))
		}
		pieces = append(pieces, Piece{Text: guard.Bounded(text.String(), guard.MaxText), sources: sources})
	}
	return pieces
}

func speakerName(speaker transcript.Speaker) string {
	if speaker == transcript.Person {
		return "person"
	}
	return "assistant"
}

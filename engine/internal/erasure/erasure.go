// Package erasure clears an erased text out of the notes that Mesh keeps on the side:
// the questions that found no answer, and the last words of agents' sessions.
package erasure

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Text is all that an erased memory or task ever said.
type Text struct {
	id       string
	wordings []string        // in lower case
	terms    map[string]bool // the index terms of its words, without stop words
}

// textFields is the fields of a memory's or a task's event that hold someone's words.
type textFields struct {
	Content, Tags, Files, Title, Description, Note, Summary, Evidence string
}

// Read gathers a row's text from its history, which must not have been erased yet, and from the given texts.
func Read(r store.Reader, id string, texts ...string) (Text, error) {
	events, err := store.Events[textFields](r, "entity = ?", id)
	if err != nil {
		return Text{}, fmt.Errorf("reading the history of %s: %w", id, err)
	}
	for _, event := range events {
		f := event.Fields
		texts = append(texts, f.Content, f.Tags, f.Files, f.Title, f.Description, f.Note, f.Summary, f.Evidence)
	}
	t := Text{id: id, terms: map[string]bool{}}
	for _, text := range texts {
		if text == "" {
			continue
		}
		t.wordings = append(t.wordings, strings.ToLower(text))
		for _, token := range rank.Tokens(text) {
			if !rank.IsStopWord(token.Text) {
				t.terms[token.Term()] = true
			}
		}
	}
	return t, nil
}

// MayBeQuotedBy reports whether a note shares a word with the text, in any of the word's forms.
func (t Text) MayBeQuotedBy(note string) bool {
	if len(t.terms) == 0 {
		return slices.ContainsFunc(t.wordings, func(wording string) bool { return strings.Contains(strings.ToLower(note), wording) })
	}
	return slices.ContainsFunc(rank.Tokens(note), func(token rank.Token) bool { return t.terms[token.Term()] })
}

// DropQuotes deletes the questions and last words that may quote the text.
// A session that wrote the text may have retold it in other words, so its last words go in any case.
func (t Text) DropQuotes(tx *store.Tx) error {
	questions, err := t.quoting(tx, "SELECT fingerprint, query FROM gaps WHERE query IS NOT NULL")
	if err != nil {
		return fmt.Errorf("reading the unanswered questions: %w", err)
	}
	err = tx.Exec("DELETE FROM gaps WHERE fingerprint IN (SELECT CAST(value AS INTEGER) FROM json_each(?))", store.List(questions))
	if err != nil {
		return fmt.Errorf("deleting unanswered questions: %w", err)
	}
	sessions, err := t.quoting(tx, "SELECT id, summary FROM sessions WHERE summary IS NOT NULL")
	if err != nil {
		return fmt.Errorf("reading sessions' last words: %w", err)
	}
	err = tx.Exec(`UPDATE sessions SET summary = NULL
		WHERE id IN (SELECT value FROM json_each(?) UNION SELECT session FROM events WHERE entity = ?)`, store.List(sessions), t.id)
	if err != nil {
		return fmt.Errorf("deleting sessions' last words: %w", err)
	}
	return nil
}

// quoting runs a query for keys and notes, and returns the keys of the notes that may quote the text.
func (t Text) quoting(r store.Reader, query string) ([]string, error) {
	var keys []string
	err := store.Each(r, func(row store.Row) error {
		var key, note string
		if err := row.Scan(&key, store.Text(&note)); err != nil {
			return err
		}
		if t.MayBeQuotedBy(note) {
			keys = append(keys, key)
		}
		return nil
	}, query)
	return keys, err
}

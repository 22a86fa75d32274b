package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// lengthBits is the part of an index rowid that holds the document's length.
const lengthBits = 8

func (m Memory) tokens() []rank.Token {
	return rank.Tokens(m.Content + "\n" + strings.Join(m.Tags, "\n") + "\n" + strings.Join(m.Files, "\n"))
}

// tagTerm is a term that only an exact tag produces.
func tagTerm(r store.Reader, tag string) string { return r.Term("#" + hex.EncodeToString([]byte(tag))) }

// fingerprint is the same for texts that differ only in case, spacing and end punctuation.
// It finds what may be a duplicate, and claim.SameText decides.
func fingerprint(r store.Reader, content string) int64 { return hashOf(r, normalised(content)) }

func hashOf(r store.Reader, text string) int64 {
	sum := sha256.Sum256([]byte(r.Term(text)))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 16)
}

func normalised(content string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(content)), " "), ".!;,。！ ")
}

// rerank refreshes the columns that are derived from the others.
func rerank(tx *store.Tx, m Memory) error {
	return tx.Exec("UPDATE memories SET fingerprint = ?, standing = ?, warmth = ? WHERE num = ?",
		fingerprint(tx, m.Content), m.standing(), m.warmth(), m.num)
}

// index makes a memory findable by keyword.
func index(tx *store.Tx, m Memory) error {
	var terms []string
	length := 0
	words := map[string]string{}
	for _, token := range m.tokens() {
		terms = append(terms, tx.Term(token.Term()))
		if !rank.IsStopWord(token.Text) && token.Kind != rank.Identifier {
			length++
		}
		if !rank.IsStopWord(token.Text) && token.Spellable() {
			words[tx.Term(token.Term())+" "+tx.Term(token.Text)] = token.Text
		}
	}
	for _, tag := range m.Tags {
		terms = append(terms, tagTerm(tx, tag))
	}
	rowid := m.num<<lengthBits | int64(min(length, math.MaxUint8))
	if err := tx.Exec("INSERT INTO memory_index (rowid, terms) VALUES (?, ?)", rowid, strings.Join(terms, " ")); err != nil {
		return err
	}
	unknown, err := store.All(tx, store.Column[string],
		"SELECT value FROM json_each(?) WHERE value NOT IN (SELECT term FROM words)", store.List(slices.Collect(maps.Keys(words))))
	for _, term := range unknown {
		if initial, _ := utf8.DecodeRuneInString(words[term]); err == nil {
			err = tx.Exec("INSERT INTO words (term, initial, word) VALUES (?, ?, ?)", term, tx.Term(string(initial)), store.Derived(words[term]))
		}
	}
	return err
}

// unindex takes a memory out of the keyword index, with the words that only it used.
func unindex(tx *store.Tx, m Memory) error {
	err := errors.Join(tx.Exec("DELETE FROM memory_index WHERE rowid >= ? AND rowid < ?", m.num<<lengthBits, (m.num+1)<<lengthBits),
		tx.Exec("UPDATE tallies SET n = n + 1 WHERE name = 'unindexed'"))
	var terms []string
	for _, token := range m.tokens() {
		terms = append(terms, tx.Term(token.Term()))
	}
	return errors.Join(err, tx.Exec(`DELETE FROM words WHERE num IN (SELECT num FROM json_each(?) CROSS JOIN words ON term > value || ' ' AND term < value || '!'
		WHERE NOT EXISTS (SELECT 1 FROM memory_postings WHERE term = value))`, store.List(terms)))
}

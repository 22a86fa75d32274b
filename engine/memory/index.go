package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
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

// hasSameKeywords reports whether two memories agree in all that tokens reads.
func (m Memory) hasSameKeywords(other Memory) bool {
	return m.Content == other.Content && slices.Equal(m.Tags, other.Tags) && slices.Equal(m.Files, other.Files)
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

// updateDerived refreshes the columns that are derived from the others.
func updateDerived(tx *store.Tx, m Memory) error {
	return tx.Exec("UPDATE memories SET fingerprint = ?, standing = ?, warmth = ? WHERE num = ?",
		fingerprint(tx, m.Content), m.standing(), m.warmth(), m.num)
}

// index makes a memory findable by keyword.
func index(tx *store.Tx, m Memory) error {
	var terms []string
	length := 0
	words := map[string]string{} // by their key in the words table
	for _, token := range m.tokens() {
		term := tx.Term(token.Term())
		terms = append(terms, term)
		if rank.IsStopWord(token.Text) {
			continue
		}
		if token.Kind != rank.Identifier {
			length++
		}
		if token.Spellable() {
			words[term+" "+tx.Term(token.Text)] = token.Text
		}
	}
	for _, tag := range m.Tags {
		terms = append(terms, tagTerm(tx, tag))
	}

	rowid := m.num<<lengthBits | int64(min(length, math.MaxUint8))
	if err := tx.Exec("INSERT INTO memory_index (rowid, terms) VALUES (?, ?)", rowid, strings.Join(terms, " ")); err != nil {
		return err
	}
	return addWords(tx, words)
}

// addWords adds the new ones among some words to the vocabulary that completes prefixes and mends typos.
func addWords(tx *store.Tx, words map[string]string) error {
	unknown, err := store.All(tx, store.Column[string],
		"SELECT value FROM json_each(?) WHERE value NOT IN (SELECT term FROM words)", store.List(slices.Collect(maps.Keys(words))))
	if err != nil {
		return err
	}
	for _, key := range unknown {
		word := words[key]
		initial, _ := utf8.DecodeRuneInString(word)
		err := tx.Exec("INSERT INTO words (term, initial, word) VALUES (?, ?, ?)", key, tx.Term(string(initial)), store.Derived(word))
		if err != nil {
			return err
		}
	}
	return nil
}

// indexAfresh gives a memory its derived columns and keywords under this store's codec.
func indexAfresh(tx *store.Tx, m Memory) error {
	if err := updateDerived(tx, m); err != nil {
		return err
	}
	return index(tx, m)
}

// unindex takes a memory out of the keyword index, with the words that only it used.
func unindex(tx *store.Tx, m Memory) error {
	if err := tx.Exec("DELETE FROM memory_index WHERE rowid >= ? AND rowid < ?", m.num<<lengthBits, (m.num+1)<<lengthBits); err != nil {
		return err
	}
	if err := tx.Exec("UPDATE tallies SET n = n + 1 WHERE name = 'unindexed'"); err != nil {
		return err
	}

	var terms []string
	for _, token := range m.tokens() {
		terms = append(terms, tx.Term(token.Term()))
	}
	// A word's key is its stem, a space and the word, and '!' is the character after the space.
	return tx.Exec(`DELETE FROM words WHERE num IN (
		SELECT num FROM json_each(?) CROSS JOIN words ON term > value || ' ' AND term < value || '!'
		WHERE NOT EXISTS (SELECT 1 FROM memory_postings WHERE term = value))`, store.List(terms))
}

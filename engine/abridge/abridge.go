// Package abridge reads a JSON object of any size in bounded memory, and keeps the parts that fit.
package abridge

import (
	"bytes"
	"slices"
)

// Object takes the text of one JSON object in pieces. It cuts long strings short, and
// puts null in place of a nested value that does not fit. It does not validate the text.
type Object struct {
	maxString int
	maxSize   int

	kept       []byte
	lastComma  int // where in kept the last whole member ends
	nestedFrom int // where in kept the member's nested value begins
	depth      int
	dropping   bool // the rest of the nested value is left out
	complete   bool

	inString     bool
	stringLength int
	escaped      bool // the last byte was a backslash that begins an escape
	hexLeft      int  // of a \u escape
}

// New returns an Object that keeps about maxString bytes of each string, and at most twice maxSize in all.
func New(maxString, maxSize int) *Object {
	return &Object{maxString: maxString, maxSize: maxSize}
}

// Add takes the next piece of text. What follows the end of the object is ignored.
func (o *Object) Add(text []byte) {
	for len(text) > 0 && !o.complete {
		if o.inString {
			text = o.addString(text)
			continue
		}
		o.addSyntax(text[0])
		text = text[1:]
	}
}

// Complete reports whether the object has ended.
func (o *Object) Complete() bool { return o.complete }

// JSON is the abridged object. If the text broke off, it has the members that came whole.
func (o *Object) JSON() []byte {
	switch {
	case o.complete && !o.full():
		return o.kept
	case o.lastComma == 0:
		return []byte("{}")
	}
	return slices.Concat(o.kept[:o.lastComma], []byte("}"))
}

func (o *Object) full() bool { return len(o.kept) >= 2*o.maxSize }

func (o *Object) keep(b byte) {
	if o.dropping || o.full() {
		return
	}
	o.kept = append(o.kept, b)
	if o.depth > 1 && len(o.kept) > o.maxSize {
		o.kept = append(o.kept[:o.nestedFrom], "null"...)
		o.dropping = true
	}
}

func (o *Object) addSyntax(b byte) {
	switch b {
	case ' ', '\t', '\r', '\n':
		return
	case '"':
		o.inString = true
		o.stringLength = 0
	case ',':
		if o.depth == 1 && !o.full() {
			o.lastComma = len(o.kept)
		}
	case '{', '[':
		o.depth++
		if o.depth == 2 {
			o.nestedFrom = len(o.kept)
		}
	case '}', ']':
		o.depth--
		o.complete = o.depth <= 0
		if o.dropping {
			o.dropping = o.depth > 1
			return
		}
	}
	o.keep(b)
}

// addString takes text up to the end of the open string, and returns the rest.
func (o *Object) addString(text []byte) []byte {
	if o.isCut() && !o.escaped && bytes.IndexByte(text, '"') < 0 && text[len(text)-1] != '\\' {
		return nil // the string goes on past this piece, and no escape is left open
	}
	for i, b := range text {
		if b == '"' && !o.escaped {
			o.inString = false
			o.hexLeft = 0
			o.keep(b)
			return text[i+1:]
		}
		if !o.isCut() {
			o.keepInString(b)
		}
		o.escaped = b == '\\' && !o.escaped
	}
	return nil
}

// isCut reports whether enough of the open string is kept. It is never cut inside an escape.
func (o *Object) isCut() bool { return o.stringLength > o.maxString }

func (o *Object) keepInString(b byte) {
	o.keep(b)
	switch {
	case o.escaped && b == 'u':
		o.hexLeft = 4
	case o.hexLeft > 0:
		o.hexLeft--
	}
	beginsEscape := b == '\\' && !o.escaped
	if o.stringLength < o.maxString || !beginsEscape && o.hexLeft == 0 {
		o.stringLength++
	}
}

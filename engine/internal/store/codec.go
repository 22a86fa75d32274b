package store

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
)

// codec stands between Mesh and every byte of text, vector and index term on disk.
type codec interface {
	// seal never returns nil, which SQLite would store as NULL.
	seal(plain []byte) []byte
	open(sealed []byte) ([]byte, error)
	// term maps equal terms to equal tokens, and promises nothing about order or prefixes.
	term(term string) string
}

// plain is the codec of a store that is not encrypted.
type plain struct{}

func (plain) seal(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

func (plain) open(data []byte) ([]byte, error) { return data, nil }
func (plain) term(term string) string          { return term }

// Derived is data computed from guarded text, such as vectors. It is sealed like text.
type Derived []byte

// Sealed is a destination for Row.Scan that passes a column through the codec.
type Sealed struct {
	codec   codec
	receive func([]byte)
	isList  bool // the column is several values, in hex between commas
}

// Scan implements sql.Scanner. NULL leaves the destination alone.
func (s *Sealed) Scan(column any) error {
	if column == nil {
		return nil
	}
	if list, ok := column.(string); ok && s.isList {
		return s.openEach(list)
	}
	sealed, ok := column.([]byte)
	if !ok {
		return fmt.Errorf("a sealed column holds %T", column)
	}
	return s.open(sealed)
}

func (s *Sealed) openEach(list string) error {
	var buffer []byte
	for digits := range bytes.SplitSeq([]byte(list), []byte(",")) {
		sealed, err := hex.AppendDecode(buffer[:0], digits)
		if err != nil {
			return err
		}
		if err := s.open(sealed); err != nil {
			return err
		}
		buffer = sealed
	}
	return nil
}

func (s *Sealed) open(sealed []byte) error {
	if len(sealed) == 0 {
		return nil
	}
	data, err := s.codec.open(sealed)
	if err != nil {
		return err
	}
	s.receive(data)
	return nil
}

// Text reads a text column.
func Text(to *string) *Sealed {
	return &Sealed{receive: func(data []byte) { *to = string(data) }}
}

// Concatenated appends the texts of group_concat(hex(column)). One string crosses from C to Go far faster than many short rows.
func Concatenated(to *[]string) *Sealed {
	return &Sealed{isList: true, receive: func(data []byte) { *to = append(*to, string(data)) }}
}

// Lines reads a text column that holds a list, an item to a line.
func Lines(to *[]string) *Sealed {
	return &Sealed{receive: func(data []byte) {
		if len(data) > 0 {
			*to = strings.Split(string(data), "\n")
		}
	}}
}

// Bytes reads a Derived column. The driver makes a fresh slice for each, so it may be kept.
func Bytes(to *[]byte) *Sealed {
	return &Sealed{receive: func(data []byte) { *to = data }}
}

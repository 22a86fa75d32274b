package embed

import (
	"encoding/binary"
	"iter"
)

// A message is a protocol buffer in wire format. ONNX files are made of them.
type message []byte

const (
	wireVarint  = 0
	wireBytes   = 2
	wireFixed32 = 5

	// A tag is a field's number, followed by its wire type.
	wireTypeBits = 3
	wireTypeMask = 1<<wireTypeBits - 1
)

func (m message) number(field, value int) message {
	return binary.AppendUvarint(m.tag(field, wireVarint), uint64(value))
}

func (m message) bytes(field int, value []byte) message {
	return append(binary.AppendUvarint(m.tag(field, wireBytes), uint64(len(value))), value...)
}

func (m message) text(field int, values ...string) message {
	for _, value := range values {
		m = m.bytes(field, []byte(value))
	}
	return m
}

func (m message) tag(field, wire int) message {
	return binary.AppendUvarint(m, uint64(field<<wireTypeBits|wire))
}

// A field's payload is a slice of its message. Whole includes the tag.
type field struct {
	number         int
	payload, whole message
}

// fields yields varint and length-delimited fields, up to the first that is
// of another kind or malformed.
func (m message) fields() iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := m; len(rest) > 0; {
			tag, tagSize := binary.Uvarint(rest)
			if tagSize <= 0 {
				return
			}
			length, lengthSize := binary.Uvarint(rest[tagSize:])
			switch tag & wireTypeMask {
			case wireBytes:
			case wireVarint:
				length = 0 // what was read is the value itself
			default:
				return
			}
			start := tagSize + lengthSize
			if lengthSize <= 0 || length > uint64(len(rest)-start) {
				return
			}
			end := start + int(length)
			if !yield(field{number: int(tag >> wireTypeBits), payload: rest[start:end], whole: rest[:end]}) {
				return
			}
			rest = rest[end:]
		}
	}
}

// find returns the payload of the first field with this number.
func (m message) find(number int) message {
	for f := range m.fields() {
		if f.number == number {
			return f.payload
		}
	}
	return nil
}

// findNumber returns the value of the first field with this number, which is a varint, or 0 if there is none.
func (m message) findNumber(number int) uint64 {
	for f := range m.fields() {
		if f.number == number {
			_, tagSize := binary.Uvarint(f.whole)
			value, _ := binary.Uvarint(f.whole[tagSize:])
			return value
		}
	}
	return 0
}

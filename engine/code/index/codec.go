package index

import (
	"encoding/binary"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/code/outline"
)

// The index is read whole by every one-shot command, so its blobs are made to be used where they lie.
// It never leaves the machine, whose byte order it has.

func sumOf(data []byte) int64 { return int64(xxhash.Sum64(data)) }

func hash(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

// pack gives the bytes of records, which hold no pointers.
func pack[T any](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(*new(T))))
}

func unpack[T any](data []byte) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if len(data) < size {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/size)
}

// coder writes values or reads them back, so that each layout is spelled out once.
// What it reads shares its memory, and past the end is zero.
type coder struct {
	data    []byte
	reading bool
}

func encode[T any](value T, layout func(*coder, *T)) []byte {
	var c coder
	layout(&c, &value)
	return c.data
}

func decode[T any](data []byte, layout func(*coder, *T)) (value T) {
	layout(&coder{data, true}, &value)
	return value
}

func number[T ~uint8 | ~int32 | ~int | ~int64](c *coder, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	*n, c.data = T(value), c.data[max(size, 0):]
}

func (c *coder) length(n int) int {
	if number(c, &n); c.reading {
		return max(0, min(n, len(c.data)))
	}
	return n
}

func text[T ~string](c *coder, s *T) {
	if n := c.length(len(*s)); !c.reading {
		c.data = append(c.data, *s...)
	} else if n > 0 {
		*s, c.data = T(unsafe.String(&c.data[0], n)), c.data[n:]
	}
}

func list[T any](c *coder, items *[]T, layout func(*coder, *T)) {
	if n := c.length(len(*items)); c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		layout(c, &(*items)[i])
	}
}

func outlineLayout(c *coder, f *outline.File) {
	text(c, &f.Package)
	list(c, &f.Defs, func(c *coder, d *outline.Def) {
		text(c, &d.Name)
		text(c, &d.Kind)
		number(c, &d.Parent)
		text(c, &d.Owner)
		number(c, &d.Flags)
		number(c, &d.Line)
		number(c, &d.EndLine)
		text(c, &d.Type)
		list(c, &d.Bases, text)
	})
	list(c, &f.Imports, func(c *coder, i *outline.Import) {
		text(c, &i.Module)
		text(c, &i.Name)
		text(c, &i.As)
		number(c, &i.Line)
	})
}

func refsLayout(c *coder, refs *[]outline.Ref) {
	list(c, refs, func(c *coder, r *outline.Ref) {
		number(c, &r.From)
		number(c, &r.Line)
		number(c, &r.Kind)
		text(c, &r.Target)
	})
}

func textsLayout(c *coder, texts *[]Text) {
	list(c, texts, func(c *coder, t *Text) {
		text(c, &t.Signature)
		text(c, &t.Doc)
	})
}

func listingLayout(c *coder, l *listing) {
	text(c, &l.basis)
	number(c, &l.foreign)
	number(c, &l.excluded)
	list(c, &l.marks, func(c *coder, m *mark) {
		text(c, &m.path)
		number(c, &m.stamp)
		number(c, &m.sum)
	})
}

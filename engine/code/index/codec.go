package index

import (
	"encoding/binary"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/code/outline"
)

// The index is read whole by every one-shot command, so its blobs are made to be used without copying.
// It never leaves the machine, so they are in the machine's byte order.

func sumOf(data []byte) int64 { return int64(xxhash.Sum64(data)) }

func hash(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

func hashAll(texts []string) []uint32 {
	hashes := make([]uint32, len(texts))
	for i, text := range texts {
		hashes[i] = hash(text)
	}
	return hashes
}

// pack gives the bytes of records, which hold no pointers.
func pack[T any](records []T) []byte {
	size := int(unsafe.Sizeof(*new(T)))
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*size)
}

// unpack gives the records that pack made some bytes from. They share its memory.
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
	layout(&coder{data: data, reading: true}, &value)
	return value
}

func number[T ~uint8 | ~int32 | ~int | ~int64](c *coder, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	*n = T(value)
	c.data = c.data[max(size, 0):]
}

// length writes a length, or reads one that the rest of the data has room for.
func (c *coder) length(n int) int {
	number(c, &n)
	if c.reading {
		return max(0, min(n, len(c.data)))
	}
	return n
}

func text[T ~string](c *coder, s *T) {
	n := c.length(len(*s))
	if !c.reading {
		c.data = append(c.data, *s...)
	} else if n > 0 {
		*s = T(unsafe.String(&c.data[0], n))
		c.data = c.data[n:]
	}
}

func list[T any](c *coder, items *[]T, layout func(*coder, *T)) {
	n := c.length(len(*items))
	if c.reading && n > 0 {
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
	list(c, &f.Mappings, func(c *coder, m *outline.Mapping) {
		number(c, &m.Kind)
		text(c, &m.Pattern)
		text(c, &m.Target)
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
	text(c, &l.settings)
	list(c, &l.foreign, text)
	number(c, &l.excluded)
	list(c, &l.watched, func(c *coder, w *watchedPath) {
		text(c, &w.path)
		number(c, &w.stamp)
		number(c, &w.sum)
	})
}

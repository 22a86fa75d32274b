package index

import (
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"mesh/engine/code/layout"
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

func outlineLayout(c *layout.Coder, f *outline.File) {
	layout.Text(c, &f.Package)
	layout.List(c, &f.Defs, func(c *layout.Coder, d *outline.Def) {
		layout.Text(c, &d.Name)
		layout.Text(c, &d.Kind)
		layout.Number(c, &d.Parent)
		layout.Text(c, &d.Owner)
		layout.Number(c, &d.Flags)
		layout.Number(c, &d.Line)
		layout.Number(c, &d.EndLine)
		layout.Text(c, &d.Type)
		layout.List(c, &d.Bases, layout.Text)
	})
	layout.List(c, &f.Imports, func(c *layout.Coder, i *outline.Import) {
		layout.Text(c, &i.Module)
		layout.Text(c, &i.Name)
		layout.Text(c, &i.As)
		layout.Number(c, &i.Line)
	})
	layout.List(c, &f.Mappings, func(c *layout.Coder, m *outline.Mapping) {
		layout.Number(c, &m.Kind)
		layout.Text(c, &m.Pattern)
		layout.Text(c, &m.Target)
	})
}

func refsLayout(c *layout.Coder, refs *[]outline.Ref) {
	layout.List(c, refs, func(c *layout.Coder, r *outline.Ref) {
		layout.Number(c, &r.From)
		layout.Number(c, &r.Line)
		layout.Number(c, &r.Kind)
		layout.Text(c, &r.Target)
	})
}

func textsLayout(c *layout.Coder, texts *[]Text) {
	layout.List(c, texts, func(c *layout.Coder, t *Text) {
		layout.Text(c, &t.Signature)
		layout.Text(c, &t.Doc)
	})
}

func listingLayout(c *layout.Coder, l *listing) {
	layout.Text(c, &l.settings)
	layout.List(c, &l.foreign, layout.Text)
	layout.Number(c, &l.excluded)
	layout.List(c, &l.watched, func(c *layout.Coder, w *watchedPath) {
		layout.Text(c, &w.path)
		layout.Number(c, &w.stamp)
		layout.Number(c, &w.sum)
	})
}

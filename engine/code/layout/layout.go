// Package layout turns the indexes' values into bytes and back. A command reads an index whole, so what is
// decoded shares the memory of the bytes. One function describes a value for both directions.
package layout

import (
	"encoding/binary"
	"math"
	"unsafe"
)

// Coder writes values or reads them back. What it reads past the end is zero.
type Coder struct {
	data    []byte
	reading bool
}

// Encode gives a value's bytes. It does not write to the value.
func Encode[T any](value T, layout func(*Coder, *T)) []byte {
	var c Coder
	layout(&c, &value)
	return c.data
}

// Decode gives the value that Encode made some bytes from. They must not change afterwards.
func Decode[T any](data []byte, layout func(*Coder, *T)) (value T) {
	layout(&Coder{data: data, reading: true}, &value)
	return value
}

// Number lays out an integer.
func Number[T ~uint8 | ~int32 | ~int | ~int64 | ~uint64](c *Coder, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	*n = T(value)
	c.data = c.data[max(size, 0):]
}

// Float lays out a floating-point number.
func Float(c *Coder, f *float64) {
	bits := math.Float64bits(*f)
	Number(c, &bits)
	if c.reading {
		*f = math.Float64frombits(bits)
	}
}

// Flag lays out a boolean.
func Flag(c *Coder, b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	Number(c, &n)
	if c.reading {
		*b = n == 1
	}
}

// length writes a length, or reads one that the rest of the data has room for.
func (c *Coder) length(n int) int {
	Number(c, &n)
	if c.reading {
		return max(0, min(n, len(c.data)))
	}
	return n
}

// Text lays out a string.
func Text[T ~string](c *Coder, s *T) {
	n := c.length(len(*s))
	if !c.reading {
		c.data = append(c.data, *s...)
	} else if n > 0 {
		*s = T(unsafe.String(&c.data[0], n))
		c.data = c.data[n:]
	}
}

// List lays out a slice, given the layout of an item.
func List[T any](c *Coder, items *[]T, layout func(*Coder, *T)) {
	n := c.length(len(*items))
	if c.reading && n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		layout(c, &(*items)[i])
	}
}

package embed

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/edsrzf/mmap-go"
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
)

// A pieceTable says where in a model's file its first layer lies. That has a row of Dim numbers for each piece of a word.
type pieceTable struct {
	model     string
	tokenizer tokenizer
	offset    int64
	rows      int64
	numbers   numberFormat
	mean      [Dim]float32 // taking it from a row also undoes the offset of unsigned numbers
}

// A numberFormat is how a tensor stores its numbers. Their scale does not matter, since only directions are compared.
type numberFormat struct {
	size int64
	read func([]byte) float32
}

func numberFormatOf(elementType uint64) (format numberFormat, known bool) {
	switch elementType {
	case typeUint8:
		return numberFormat{1, func(b []byte) float32 { return float32(b[0]) }}, true
	case typeInt8:
		return numberFormat{1, func(b []byte) float32 { return float32(int8(b[0])) }}, true
	case typeFloat16:
		return numberFormat{2, func(b []byte) float32 { return f16.ToFloat32(binary.LittleEndian.Uint16(b)) }}, true
	case typeFloat:
		return numberFormat{4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }}, true
	}
	return numberFormat{}, false
}

// findPieceTable looks for the table in a model's file. Exports name it differently, but it is always their largest tensor.
func findPieceTable(m model, file *os.File, vocabulary string) (*pieceTable, error) {
	tokenizer, err := loadTokenizer(m, vocabulary)
	if err != nil {
		return nil, err
	}
	export, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, damaged(file.Name())
	}
	defer export.Unmap() //nolint:errcheck // nothing was written

	var largest message
	for f := range message(export).find(modelGraph).fields() {
		if f.number == graphInitializer && len(f.payload) > len(largest) {
			largest = f.payload
		}
	}
	data := largest.find(tensorRaw)
	numbers, known := numberFormatOf(largest.findNumber(tensorType))
	if !known || int64(len(data)) < Dim*numbers.size {
		return nil, fmt.Errorf("%s has no table of word pieces that Mesh can read", file.Name())
	}

	t := &pieceTable{
		model:     m.id,
		tokenizer: tokenizer,
		offset:    int64(cap(export) - cap(data)), // data is a slice of the file
		rows:      int64(len(data)) / (Dim * numbers.size),
		numbers:   numbers,
	}
	return t, t.estimateMean(file)
}

// estimateMean averages some rows from all over the table.
func (t *pieceTable) estimateMean(file io.ReaderAt) error {
	const sampled = 256
	for i := range int64(sampled) {
		row, err := t.row(file, i*t.rows/sampled)
		if err != nil {
			return err
		}
		f32.AddScaled(t.mean[:], 1.0/sampled, row[:])
	}
	return nil
}

func (t *pieceTable) row(file io.ReaderAt, piece int64) (row [Dim]float32, err error) {
	if piece >= t.rows {
		return row, fmt.Errorf("the model has no word piece %d", piece)
	}
	data := make([]byte, Dim*t.numbers.size)
	if _, err := file.ReadAt(data, t.offset+piece*int64(len(data))); err != nil {
		return row, fmt.Errorf("reading the model's word pieces: %w", err)
	}
	for i := range row {
		row[i] = t.numbers.read(data[int64(i)*t.numbers.size:])
	}
	return row, nil
}

// word adds up the rows of a word's pieces, so that a word of many weighs about as much as a word of one.
func (t *pieceTable) word(file io.ReaderAt, word string) (*[Dim]float32, error) {
	pieces := t.tokenizer.tokenize(" " + word) // as it would be within a sentence
	weight := float32(1 / math.Sqrt(float64(len(pieces))))
	var sum [Dim]float32
	for _, piece := range pieces {
		row, err := t.row(file, piece)
		if err != nil {
			return nil, err
		}
		f32.AddScaled(sum[:], weight, row[:])
		f32.AddScaled(sum[:], -weight, t.mean[:])
	}
	return &sum, nil
}

package embed

import (
	"encoding/binary"
	"iter"
	"math"
	"unsafe"

	"github.com/tphakala/simd/i8"
)

const (
	// VectorSize is the length of a stored Vector in bytes.
	VectorSize = scaleSize + Dim

	scaleSize = 4
)

// A Vector is an embedding of unit length: a little-endian float32 scale, then
// Dim int8 components. It may be a slice of a larger blob, at any alignment.
//
// One that comes from an Embedder goes on with the id of its model, because the user may choose
// another model at any moment. Whoever stores the components keeps that id beside them.
type Vector []byte

// Model returns the id of the model that made a vector, or "" for one that was stored without it.
func (v Vector) Model() string { return string(v[VectorSize:]) }

// ModelOf returns the id of the model that made a text's vectors, or "" if there are none.
func ModelOf(vectors []Vector) string {
	if len(vectors) == 0 {
		return ""
	}
	return vectors[0].Model()
}

// Stored returns the vector without its model's id.
func (v Vector) Stored() Vector { return v[:VectorSize] }

// MadeBy returns a copy of the vector, with the id of a model.
func (v Vector) MadeBy(model string) Vector { return append(v[:VectorSize:VectorSize], model...) }

// Similarity returns the cosine of the angle between two vectors, or 0 if they name different models.
func Similarity(a, b Vector) float32 {
	if len(a) > VectorSize && len(b) > VectorSize && a.Model() != b.Model() {
		return 0
	}
	return a.scale() * b.scale() * float32(i8.DotProduct(a.components(), b.components()))
}

// Closeness returns a vector's similarity to the nearest window of a query, and at least zero.
func Closeness(query []Vector, v Vector) (best float32) {
	for _, window := range query {
		if cosine := Similarity(window, v); cosine > best {
			best = cosine
		}
	}
	return best
}

// ClosenessOfEach yields the index and Closeness of each of n stored vectors. It compares several at once, which is faster.
func ClosenessOfEach(query []Vector, n int, stored func(i int) Vector) iter.Seq2[int, float32] {
	const batch = 48
	return func(yield func(int, float32) bool) {
		var rows [batch][]int8
		var products [batch]int32
		for first := 0; first < n; first += batch {
			size := min(batch, n-first)
			var scales, best [batch]float32
			for i := range size {
				v := stored(first + i)
				rows[i] = v.components()
				scales[i] = v.scale()
			}
			for _, window := range query {
				i8.DotProductBatch(products[:size], rows[:size], window.components())
				scale := window.scale()
				for i, product := range products[:size] {
					best[i] = max(best[i], scale*scales[i]*float32(product))
				}
			}
			for i, closeness := range best[:size] {
				if !yield(first+i, closeness) {
					return
				}
			}
		}
	}
}

// Floats returns the vector's components.
func (v Vector) Floats() *[Dim]float32 {
	var floats [Dim]float32
	for i, c := range v.components() {
		floats[i] = v.scale() * float32(c)
	}
	return &floats
}

func (v Vector) scale() float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(v))
}

func (v Vector) components() []int8 {
	return (*[Dim]int8)(unsafe.Pointer((*[Dim]byte)(v[scaleSize:])))[:]
}

// quantize keeps the direction of x. The scale comes from the rounded
// components, so that a vector's similarity with itself is 1.
func quantize(x *[Dim]float32) Vector {
	v := make(Vector, VectorSize)
	var peak float32
	for _, c := range x {
		peak = max(peak, c, -c)
	}
	if peak == 0 {
		return v
	}
	q := v.components()
	i8.Quantize(q, x[:], peak/math.MaxInt8, 0)
	length := math.Sqrt(float64(i8.DotProduct(q, q)))
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(1/length)))
	return v
}

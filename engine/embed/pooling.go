package embed

import (
	"math"
	"slices"
)

// A pooling turns the states of a window's tokens, Dim numbers each, into the window's direction.
type pooling func(states []float32) *[Dim]float32

func meanOfTokens(states []float32) *[Dim]float32 {
	var sum [Dim]float32
	for state := range slices.Chunk(states, Dim) {
		for i, x := range (*[Dim]float32)(state) {
			sum[i] += x
		}
	}
	return &sum
}

// firstToken is for a model that was trained to sum a text up in its start token.
func firstToken(states []float32) *[Dim]float32 { return (*[Dim]float32)(states) }

// centred gives x unit length, and takes away what the vectors of all texts have in common. Some models put any two texts
// at a cosine of 0.7 or more. That would leave the signs, the 8 bits of a Vector and a reported similarity little to say.
func centred(x, centre *[Dim]float32) *[Dim]float32 {
	if centre == nil {
		return x
	}
	var squares float32
	for _, c := range x {
		squares += c * c
	}
	length := float32(math.Sqrt(float64(squares)))
	var moved [Dim]float32
	for i, c := range x {
		moved[i] = c/length - centre[i]
	}
	return &moved
}

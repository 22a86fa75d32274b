package embed

import "slices"

// A pooling turns the states of a window's tokens, Dim numbers each, into vectors.
type pooling func(states []float32) []Vector

// meanOfTokens gives one vector for the window.
func meanOfTokens(states []float32) []Vector {
	var sum [Dim]float32
	for state := range slices.Chunk(states, Dim) {
		for i, x := range (*[Dim]float32)(state) {
			sum[i] += x
		}
	}
	return []Vector{quantize(&sum)}
}

// eachToken gives a vector for each token. It leaves out the start and end tokens, unless there is no other.
func eachToken(states []float32) []Vector {
	if len(states) > 2*Dim {
		states = states[Dim : len(states)-Dim]
	}
	var vectors []Vector
	for state := range slices.Chunk(states, Dim) {
		vectors = append(vectors, quantize((*[Dim]float32)(state)))
	}
	return vectors
}

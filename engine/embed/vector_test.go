package embed

import (
	"math/rand/v2"
	"testing"
)

func randomVectors(random *rand.Rand, n int) (vectors []Vector) {
	for range n {
		var direction [Dim]float32
		for i := range direction {
			direction[i] = float32(random.NormFloat64())
		}
		vectors = append(vectors, quantize(&direction))
	}
	return vectors
}

func TestClosenessOfEachIsCloseness(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 3, 41, 48, 49, 150} {
		query := randomVectors(random, 1+n%3)
		stored := randomVectors(random, n)
		next := 0
		for i, got := range ClosenessOfEach(query, n, func(i int) Vector { return stored[i] }) {
			if want := Closeness(query, stored[next]); i != next || got != want {
				t.Fatalf("of %d vectors, number %d has %v; want number %d with %v", n, i, got, next, want)
			}
			next++
		}
		if next != n {
			t.Errorf("it compared %d of %d vectors", next, n)
		}
	}
}

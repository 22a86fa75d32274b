package task

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestWithoutCyclesAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var wanted, want []edge
		for range 20 {
			e := edge{strconv.Itoa(random.IntN(10)), strconv.Itoa(random.IntN(10))}
			wanted = append(wanted, e)
			if !leadsTo(want, e.needs, e.item) {
				want = append(want, e)
			}
		}
		if got := withoutCycles(nil, wanted); !slices.Equal(got, want) {
			t.Fatalf("of %v it kept %v, not %v", wanted, got, want)
		}
	}
}

func leadsTo(edges []edge, from, to string) bool {
	return from == to || slices.ContainsFunc(edges, func(e edge) bool { return e.item == from && leadsTo(edges, e.needs, to) })
}

package truth

import (
	"slices"
	"strconv"
	"testing"
)

func TestABacklogIsTakenInGrowingBatches(t *testing.T) {
	var ids []string
	for i := range 3000 {
		ids = append(ids, strconv.Itoa(i))
	}
	batches := growingBatches(ids)
	if !slices.Equal(slices.Concat(batches...), ids) {
		t.Error("the batches do not have each id once, in order")
	}
	var sizes []int
	for _, batch := range batches {
		sizes = append(sizes, len(batch))
	}
	if !slices.Equal(sizes, []int{25, 50, 100, 200, 400, 800, 1000, 425}) {
		t.Errorf("the sizes are %v", sizes)
	}
}

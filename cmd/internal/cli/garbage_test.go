package cli

import "testing"

func TestOnlyALargeHeapOfPlainDataIsCollectedSooner(t *testing.T) {
	const mb = 1 << 20
	for _, test := range []struct {
		live, scanned uint64
		want          int
	}{
		{0, 0, 100},
		{20 * mb, 1 * mb, 100},
		{400 * mb, 400 * mb, 100},
		{160 * mb, 4 * mb, 21},
		{400 * mb, 200 * mb, 51},
	} {
		if got := garbagePercent(test.live, test.scanned); got != test.want {
			t.Errorf("%+v gave %d", test, got)
		}
	}
}

package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastGarbage is how many bytes of garbage may always gather between two collections of a large heap.
const leastGarbage = 32 << 20

// limitGarbage keeps a server's caches from taking twice their size, as they would by Go's default.
// They are mostly plain numbers, which cost the collector nothing, so it can afford to run sooner.
func limitGarbage() {
	// An object that nothing refers to is cleaned up after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		debug.SetGCPercent(garbagePercent(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
		limitGarbage()
	}, struct{}{})
}

// garbagePercent allows as much garbage as the collector has to scan, and never more than the default.
func garbagePercent(live, scanned uint64) int {
	const usual = 100
	allowed := max(leastGarbage, scanned)
	if allowed >= live {
		return usual
	}
	return int(1 + usual*allowed/live)
}

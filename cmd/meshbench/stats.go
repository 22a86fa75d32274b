package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// percentile goes by nearest rank.
func percentile(samples []float64, share float64) float64 {
	slices.Sort(samples)
	return samples[int(math.Ceil(share*float64(len(samples))))-1]
}

// upperMedian is the median or, of an even number of samples, the higher of the middle two.
func upperMedian(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

// summarise gives no p95 for a single reading.
func summarise(samples []float64) (median, p95 string) {
	at := func(share float64) string { return fmt.Sprintf("%.1f", percentile(samples, share)) }
	if len(samples) == 1 {
		return at(0.5), ""
	}
	return at(0.5), at(0.95)
}

func milliseconds(work func() error) (float64, error) {
	start := time.Now()
	err := work()
	return millisecondsSince(start), err
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

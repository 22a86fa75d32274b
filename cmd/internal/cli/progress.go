package cli

import (
	"fmt"
	"strings"
	"time"
)

// progressReporter draws a bar once work turns out to take a while.
// A pipe gets none, so that its output does not depend on the machine's speed.
func (a *app) progressReporter(label, noun string) func(done, total int) {
	if !isTerminal(a.stderr) {
		return func(int, int) {}
	}
	const (
		firstDelay  = 300 * time.Millisecond
		redrawDelay = 100 * time.Millisecond
	)
	nextDraw := time.Now().Add(firstDelay)
	drawn := false
	return func(done, total int) {
		mustFinishBar := drawn && done == total
		if time.Now().Before(nextDraw) && !mustFinishBar {
			return
		}
		nextDraw = time.Now().Add(redrawDelay)
		drawn = true
		a.progressBar(label, int64(done), int64(total), fmt.Sprintf("%d of %d %s", done, total, noun))
	}
}

// progressBar redraws one line on a terminal. Elsewhere it prints only the finished line.
func (a *app) progressBar(label string, done, total int64, amount string) {
	const width = 30
	filled := int(min(done, total) * width / max(total, 1))
	line := fmt.Sprintf("%-24s [%s%s] %s", label, strings.Repeat("=", filled), strings.Repeat(" ", width-filled), amount)
	if isTerminal(a.stderr) {
		fmt.Fprintf(a.stderr, "\r%s  ", line)
		line = ""
	}
	if done >= total {
		fmt.Fprintln(a.stderr, line)
	}
}

//go:build web || hosts

// Package browser drives an installed Chromium or Firefox without a window, for tests. Neither can reach beyond loopback.
package browser

import (
	"fmt"
	"time"
)

// Browser is one tab.
type Browser interface {
	Visit(address string) error
	// Evaluate runs a script, waits for its value if that is a promise, and stores that as JSON would.
	Evaluate(script string, value any) error
	// Press types keys into whatever has the focus. Enter is \r, and Escape, Tab and Backspace are their control characters.
	Press(keys string) error
	// Point moves the mouse to a place in the window, and Click clicks there.
	Point(x, y float64) error
	Click(x, y float64) error
	Resize(width, height int) error
	Screenshot() ([]byte, error)
	// Close ends the browser, and returns what was written to its console.
	Close() []string
}

// Patience is how long anything may take before it counts as failed.
const Patience = 60 * time.Second

// Until waits for an expression to hold, on this page or one that it leads to.
func Until(b Browser, expression string) error {
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		var holds bool
		err := b.Evaluate("document.readyState == 'complete' && !!("+expression+")", &holds)
		if err == nil && holds { // between two pages, it fails
			return nil
		}
	}
	var text string
	if err := b.Evaluate("document.body.innerText", &text); err != nil {
		return fmt.Errorf("gave up waiting for %s: %w", expression, err)
	}
	return fmt.Errorf("gave up waiting for %s; the page says:\n%s", expression, text)
}

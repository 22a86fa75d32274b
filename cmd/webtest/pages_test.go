//go:build web

package webtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// views are the pages of the navigation.
func (b tab) views() []string {
	return evaluate[[]string](b, "[...document.querySelectorAll('.side nav a')].map(a => a.pathname.split('/').pop())")
}

func axe(t *testing.T) string {
	source, err := os.ReadFile(filepath.Join(fromNPM(t, axeCore), "node_modules", "axe-core", "axe.min.js"))
	check(t, err)
	return string(source)
}

// clippedParts lists what sticks out of the window, unless it is in something that scrolls or pans, and what hides its own text unmarked.
const clippedParts = `[...document.querySelectorAll("body :not(svg *, option, .hidden, .skip)")].filter((element) => {
	if (!element.checkVisibility() || element.parentElement.closest(".clip, .graph")) return false
	const { left, right } = element.getBoundingClientRect()
	const { overflowX, textOverflow } = getComputedStyle(element)
	const isCut = overflowX == "hidden" && textOverflow != "ellipsis" && element.scrollWidth > element.clientWidth + 1
	return isCut || left < -1 || right > document.documentElement.clientWidth + 1
}).slice(0, 3).map((element) => element.outerHTML.slice(0, 200))`

// inspect checks a view in both themes, wide and at a phone's width: axe finds no fault, such as in labels or contrast, and nothing is clipped.
func (b tab) inspect(view, label string) {
	b.t.Helper()
	b.visit(view)
	b.inspectAsItIs(label)
}

// inspectAsItIs is inspect for a state that has no address, such as an open dialog.
func (b tab) inspectAsItIs(label string) {
	b.t.Helper()
	const axeFaults = `axe.run({preload: false}).then(({violations}) => violations.map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`
	usesAxe := !b.inFirefox // which would find the same
	if usesAxe {
		evaluate[bool](b, axe(b.t)+";true")
	}
	for _, look := range []struct {
		theme   string
		width   int
		withAxe bool
	}{{"dark", 390, false}, {"light", 390, true}, {"light", 700, false}, {"dark", 1280, true}, {"light", 1280, true}} {
		check(b.t, b.browser.Resize(look.width, 860))
		evaluate[string](b, fmt.Sprintf("document.documentElement.dataset.theme = %q", look.theme))
		name := fmt.Sprintf("%s-%s-%d", label, look.theme, look.width)
		faults := evaluate[[]string](b, clippedParts)
		if usesAxe && look.withAxe {
			faults = append(faults, evaluate[[]string](b, axeFaults)...)
		}
		if evaluate[bool](b, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
			faults = append(faults, "it is wider than the window")
		}
		if len(faults) > 0 {
			b.t.Errorf("%s: %s", name, strings.Join(faults, "\n"))
		}
		b.photograph(name)
	}
}

// photograph saves a picture of the page, if the tests were asked for those.
func (b tab) photograph(name string) {
	b.t.Helper()
	if *screenshotsFlag == "" {
		return
	}
	if b.inFirefox {
		name += "-firefox"
	}
	picture, err := b.browser.Screenshot()
	check(b.t, err)
	check(b.t, os.MkdirAll(*screenshotsFlag, 0o755))
	check(b.t, os.WriteFile(filepath.Join(*screenshotsFlag, name+".png"), picture, 0o644))
}

func TestEveryPageIsAccessible(t *testing.T) {
	b := furnished(t).open("audit")
	for _, view := range b.views() {
		t.Run(view, func(t *testing.T) {
			b.t = t
			b.inspect(view, view)
		})
	}
}

func TestEveryEmptyPageSaysWhatToDo(t *testing.T) {
	b := newWorld(t).open("audit")
	for _, view := range b.views() {
		t.Run(view, func(t *testing.T) {
			b.t = t
			b.inspect(view, view+"-empty")
			b.until("document.querySelector('main .empty p') && !document.querySelector('[role=alert]')")
		})
	}
}

//go:build web

package webtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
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

// inspect checks a view in both themes and at two widths: axe finds no fault, such as in labels or contrast, and nothing sticks out.
func (b tab) inspect(view, label string) {
	b.t.Helper()
	b.visit(view)
	b.inspectAsItIs(label)
}

// inspectAsItIs is inspect for a state that has no address, such as an open dialog.
func (b tab) inspectAsItIs(label string) {
	b.t.Helper()
	evaluate[bool](b, axe(b.t)+";true")
	for _, look := range []struct {
		theme string
		width int64
	}{{"light", 1280}, {"dark", 1280}, {"light", 700}} {
		b.do(chromedp.EmulateViewport(look.width, 860))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.theme}}})
		check(b.t, err)
		name := fmt.Sprintf("%s-%s-%d", label, look.theme, look.width)
		faults := evaluate[[]string](b, `axe.run({preload: false}).then(({violations}) => violations.map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`)
		if evaluate[bool](b, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
			faults = append(faults, "it is wider than the window")
		}
		if len(faults) > 0 {
			b.t.Errorf("%s: %s", name, strings.Join(faults, "\n"))
		}
		if *screenshotsFlag != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			check(b.t, err)
			check(b.t, os.MkdirAll(*screenshotsFlag, 0o755))
			check(b.t, os.WriteFile(filepath.Join(*screenshotsFlag, name+".png"), picture, 0o644))
		}
	}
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

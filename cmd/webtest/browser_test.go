//go:build web

package webtest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"mesh/cmd/internal/browser"
)

// hostile would break out of an attribute or a text area, and its script would write to the console.
const hostile = `"></textarea><img src=x onerror=console.error(1)><b>bold</b>`

// tab is a browser on a world's dashboard. Anything in its console fails the test.
type tab struct {
	world
	browser browser.Browser
	project string // the address that pages are under
}

// inEachBrowser is for tests that lean on a page's script or layout. The others run in Chromium.
func inEachBrowser(t *testing.T, test func(*testing.T, world)) {
	for _, name := range []string{"Chromium", "Firefox"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.inFirefox = name == "Firefox"
			test(t, w)
		})
	}
}

func (w world) startBrowser() (browser.Browser, error) {
	if w.inFirefox {
		return browser.StartFirefox(w.Home)
	}
	return browser.StartChromium(w.Home)
}

// open starts the dashboard and a browser, and goes to a page.
func (w world) open(page string) tab {
	w.t.Helper()
	link := w.serve("dashboard", "--port", "0", "--no-browser")
	started, err := w.startBrowser()
	check(w.t, err)
	w.t.Cleanup(func() {
		for _, message := range started.Close() {
			w.t.Errorf("the console has: %s", message)
		}
	})
	b := tab{world: w, browser: started}
	check(w.t, b.browser.Visit(link))
	address := evaluate[string](b, "location.href")
	b.project = address[:strings.LastIndexByte(address, '/')+1]
	b.visit(page)
	return b
}

// devTools is for what only Chromium can be asked.
func (b tab) devTools() context.Context { return b.browser.(*browser.Chromium).Context }

func evaluate[T any](b tab, expression string) (value T) {
	b.t.Helper()
	check(b.t, b.browser.Evaluate(expression, &value))
	return value
}

func (b tab) visit(page string) {
	b.t.Helper()
	check(b.t, b.browser.Visit(b.project+page))
}

func (b tab) press(keys string) {
	b.t.Helper()
	check(b.t, b.browser.Press(keys))
}

// middleOf waits for an element to show, and brings it into view.
func (b tab) middleOf(selector string) (x, y float64) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector))
	at := evaluate[[]float64](b, fmt.Sprintf(`{
		const element = document.querySelector(%q)
		element.scrollIntoView({block: "center"})
		const box = element.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector))
	return at[0], at[1]
}

func (b tab) click(selector string) {
	b.t.Helper()
	check(b.t, b.browser.Click(b.middleOf(selector)))
}

// fill replaces what a field holds, and leaves the focus there.
func (b tab) fill(selector, text string) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf("{ const field = document.querySelector(%q); field.focus(); field.value = %q; true }", selector, text))
}

func (b tab) until(expression string) {
	b.t.Helper()
	check(b.t, browser.Until(b.browser, expression))
}

// sees waits for a text to show in the page itself, and lacks for it to go.
func (b tab) sees(text string) {
	b.t.Helper()
	b.shows("main", text)
}

func (b tab) lacks(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("!document.querySelector('main').innerText.includes(%q)", text))
}

func (b tab) shows(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, text))
}

// told waits for the answer to a form, and wipes it, so that the next wait is for the next answer.
func (b tab) told(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector('#notice').textContent.includes(%q) && !document.querySelector('[aria-busy]')", text))
	evaluate[bool](b, "{ const notice = document.querySelector('#notice'); notice.hidePopover(); notice.textContent = ''; true }")
}

// undo presses the key, once its button offers to take something back.
func (b tab) undo(what string) {
	b.t.Helper()
	b.shows("#undo", what)
	b.press("z")
	b.told("Undone")
}

// agree says yes to the question before something that cannot be undone.
func (b tab) agree() {
	b.t.Helper()
	b.dialogIsOpen("confirm")
	b.press("y")
}

func (b tab) dialogIsOpen(id string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.getElementById(%q).open", id))
}

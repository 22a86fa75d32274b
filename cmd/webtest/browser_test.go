//go:build web

package webtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// hostile would break out of an attribute or a text area, and its script would write to the console.
const hostile = `"></textarea><img src=x onerror=console.error(1)><b>bold</b>`

// tab is a browser on a world's dashboard. Anything in its console fails the test.
type tab struct {
	world
	ctx     context.Context
	project string // the address that pages are under
}

// open starts the dashboard and a browser, and goes to a page.
func (w world) open(page string) tab {
	w.t.Helper()
	link := w.serve("dashboard", "--port", "0", "--no-browser")
	chromium, err := exec.LookPath("chromium")
	check(w.t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.WindowSize(1280, 860),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Env("HOME="+w.Home), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, quit := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	console := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range console {
			if err == nil && message.Type != "debug" {
				w.t.Errorf("the console has: %s", message)
			}
		}
	})
	w.t.Cleanup(func() { closeTab(); quit(); reading.Wait() })
	b := tab{world: w, ctx: ctx}
	b.do(chromedp.Navigate(link))
	address := evaluate[string](b, "location.href")
	b.project = address[:strings.LastIndexByte(address, '/')+1]
	b.visit(page)
	return b
}

const patience = 30 * time.Second

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	check(b.t, err)
	return value
}

func (b tab) visit(page string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.project + page))
}

// press types keys into whatever has the focus. As on a keyboard, and unlike with chromedp.KeyEvent, a key that the page handles types nothing.
func (b tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		events[0].Text = events[1].Text
		for _, i := range []int{0, len(events) - 1} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *events[i])
			check(b.t, err)
		}
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// until waits for an expression to hold, on this page or one that it leads to.
func (b tab) until(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("document.readyState == 'complete' && !!("+expression+")")); holds {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s; the page says:\n%s", expression, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// sees waits for a text to show in the page itself, and lacks for it to go.
func (b tab) sees(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector('main').innerText.includes(%q)", text))
}

func (b tab) lacks(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("!document.querySelector('main').innerText.includes(%q)", text))
}

// told waits for the answer to a form.
func (b tab) told(text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector('#notice').textContent.includes(%q) && !document.querySelector('[aria-busy]')", text))
}

func (b tab) dialogIsOpen(id string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.getElementById(%q).open", id))
}

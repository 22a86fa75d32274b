//go:build web

package webtest

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// boxesApart holds if no two boxes of the graph overlap, and each one's text fits in it.
const boxesApart = `[...document.querySelectorAll('.box')].every((box, i, all) => {
	const a = box.querySelector('rect').getBoundingClientRect()
	return [...box.querySelectorAll('text')].every(text => text.getBoundingClientRect().right <= a.right) && all.slice(0, i).every(other => {
		const b = other.querySelector('rect').getBoundingClientRect()
		return a.right < b.left || b.right < a.left || a.bottom < b.top || b.bottom < a.top
	})
})`

func (b tab) dragFrom(selector string) {
	b.t.Helper()
	at := evaluate[[]float64](b, fmt.Sprintf("(({x, y}) => [x + 8, y + 8])(document.querySelector(%q).getBoundingClientRect())", selector))
	for i, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseMoved", "mouseMoved", "mouseReleased"} {
		_, err := chromedp.Call(b.devTools(), input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: kind, X: at[0] + float64(20*i), Y: at[1], Button: "left", ClickCount: 1})
		check(b.t, err)
	}
}

func TestCodeIsClickedThrough(t *testing.T) {
	b := furnished(t).open("code")
	b.sees("communities")
	b.until(boxesApart)
	b.press("j\r")
	b.sees("Key symbols")
	b.inspect("code?community=1", "code-community")

	b.press("/Gateway.Charge")
	b.until("location.search.includes('Charge') && document.querySelector('#results code')?.textContent == 'Gateway.Charge'")
	b.press("\x1bj\r")
	b.sees("at most once for each order")
	b.sees("must stay idempotent")
	b.sees("Make charges idempotent")
	b.until(boxesApart)

	// A zoom and a drag outlast a redraw, which brings a new caller.
	const view = "document.querySelector('.graph svg').viewBox.baseVal"
	width := evaluate[float64](b, view+".width")
	b.press("+")
	left := evaluate[float64](b, view+".x")
	b.dragFrom(".box a[href*=Refund] rect")
	moved := fmt.Sprintf("%s.width < %f && %[1]s.x < %[3]f", view, width*0.9, left-10)
	b.until(moved)
	check(t, b.Commit("billing/gift.go", "package billing\n\nfunc Gift(g *Gateway) { g.Charge(\"\", 1) }\n", "Sell gifts"))
	b.mesh("add", "Gateway.Charge in billing/gateway.go is slow on Mondays")
	b.sees("slow on Mondays")
	b.sees("gift.go")
	b.until(moved)

	b.press("0")
	b.click(".box a[href*=Refund] rect")
	b.sees("gives an order's money back")
	evaluate[bool](b, "history.back(); true")
	b.sees("at most once for each order")
	b.inspect("code?symbol=Gateway.Charge", "code-symbol")
	b.click(".trail a[href$=billing]")
	b.sees("invoice.go")
	b.inspect("code?symbol=billing/", "code-folder")
	b.inspect("code?q=refund+an+order", "code-files")
	b.sees("Where to work")
}

func TestCodeShowsDoubtAndMarkup(t *testing.T) {
	w := newWorld(t)
	const file = "<img src=x onerror=alert(1)>.py"
	post := []byte("def send(to):\n    to.deliver()\n")
	for n := range 20 {
		post = fmt.Appendf(post, "def caller%d():\n    send(1)\n", n)
	}
	check(t, w.Commit(file, "class Van:\n    def deliver(self, how='<b>x</b>'):\n        '<script>alert(2)</script>'\n", "Add a van"))
	check(t, w.Commit("bike.py", "class Bike:\n    def deliver(self):\n        pass\n", "Add a bike"))
	check(t, w.Commit("post.py", string(post), "Add the post"))
	b := w.open("code?symbol=deliver")
	b.sees("is ambiguous")
	b.inspect("code?symbol=deliver", "code-ambiguous")
	b.click("#results a[href*=Van]")
	b.sees("alert(2)")
	b.sees(file)
	b.sees("· ambiguous")
	b.until("!document.querySelector('main :is(img, script, b)') && document.querySelector('.arrow.unsure')")

	b.inspect("code?symbol=send", "code-crowded")
	b.lacks("caller19")
	b.press("]")
	b.sees("caller19")
	b.visit("code?symbol=sendd")
	b.sees("Not in the code")
}

func TestCodeShowsHistory(t *testing.T) {
	w := newWorld(t)
	check(t, w.Commit("tax.py", "def rate():\n    return 19\n", "Add the tax"))
	check(t, w.Commit("tax.sql", "-- rates\n", "Keep the rates"))
	check(t, w.Commit("tax.py", "def rate():\n    return CACHE\n", "Cache <b>rates</b>"))
	check(t, w.Commit("tax.py", "def rate():\n    return 19\n", "Revert \"Cache <b>rates</b>\"\n\nWorkers kept old ones."))
	b := w.open("code?symbol=rate")
	b.sees("Workers kept old ones.")
	b.sees("Changes with it")
	b.sees("tax.sql")

	b.visit("code?q=cache")
	b.sees("Cache <b>rates</b>")
	b.until("document.querySelector('#commits .badge')?.textContent == 'reverted'")
}

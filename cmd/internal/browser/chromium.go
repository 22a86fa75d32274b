//go:build web || hosts

package browser

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"sync"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Chromium is driven over its DevTools protocol.
type Chromium struct {
	Context context.Context // for what a Browser cannot do

	stop    func()
	console []string
}

// StartChromium starts one with a home folder.
func StartChromium(home string) (*Chromium, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.WindowSize(1280, 860),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("blink-settings", "primaryPointerType=4,availablePointerTypes=4,primaryHoverType=2,availableHoverTypes=2"), // it has a mouse
		chromedp.WSURLReadTimeout(Patience),
		chromedp.Env("HOME="+home),
	)
	allocator, quit := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	c := &Chromium{Context: ctx}
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range messages {
			if err == nil && message.Type != "debug" {
				c.console = append(c.console, message.String())
			}
		}
	})
	c.stop = func() {
		closeTab()
		quit()
		reading.Wait()
	}
	return c, nil
}

func (c *Chromium) do(step chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(c.Context, Patience)
	defer cancel()
	return chromedp.Do(ctx, step)
}

func (c *Chromium) Visit(address string) error { return c.do(chromedp.Navigate(address)) }

func (c *Chromium) Evaluate(script string, value any) error {
	result, err := chromedp.Run(c.Context, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return err
	}
	return convert(result, value)
}

// convert stores one value in another by way of JSON.
func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// Press sends each key down and up. As on a keyboard, and unlike with chromedp.KeyEvent, a key that the page handles types nothing.
func (c *Chromium) Press(keys string) error {
	for _, key := range keys {
		events := kb.Encode(key)
		events[0].Text = events[1].Text
		for _, i := range []int{0, len(events) - 1} {
			if _, err := chromedp.Call(c.Context, input.DispatchKeyEvent, *events[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Chromium) Point(x, y float64) error {
	_, err := chromedp.Call(c.Context, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: x, Y: y})
	return err
}

func (c *Chromium) Click(x, y float64) error {
	if err := c.Point(x, y); err != nil {
		return err
	}
	return c.do(chromedp.MouseClickXY(x, y))
}

func (c *Chromium) Resize(width, height int) error {
	return c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *Chromium) Screenshot() ([]byte, error) {
	return chromedp.Run(c.Context, chromedp.FullScreenshot(100))
}

func (c *Chromium) Close() []string {
	c.stop()
	return c.console
}

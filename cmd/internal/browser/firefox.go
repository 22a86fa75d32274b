//go:build web || hosts

package browser

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/websocket"
)

// Firefox is driven over WebDriver BiDi, which it speaks by itself.
type Firefox struct {
	session
	tab     string
	process *exec.Cmd
	proxy   *httptest.Server // ends whatever it asks of the internet
}

// preferences are given the proxy's port. Firefox never sends loopback's traffic to a proxy.
const preferences = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]d);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]d);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("ui.primaryPointerCapabilities", 6); // it has a mouse
user_pref("ui.allPointerCapabilities", 6);
`

// origin is what the connection to Firefox says that it comes from.
const origin = "http://127.0.0.1"

// StartFirefox starts one with a home folder.
func StartFirefox(home string) (*Firefox, error) {
	f := &Firefox{proxy: httptest.NewServer(http.NotFoundHandler())}
	if err := f.start(home); err != nil {
		f.Close()
		return nil, fmt.Errorf("starting Firefox: %w", err)
	}
	return f, nil
}

func (f *Firefox) start(home string) error {
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		program = "firefox"
	}
	profile, err := os.MkdirTemp(home, "firefox")
	if err != nil {
		return err
	}
	port := f.proxy.Listener.Addr().(*net.TCPAddr).Port
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, preferences, port), 0o600); err != nil {
		return err
	}
	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	process.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	log, err := process.StderrPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	f.process = process
	address, err := readAddress(log)
	if err != nil {
		return err
	}
	f.socket, err = websocket.Dial(address+"/session", "", origin)
	if err != nil {
		return err
	}
	return f.openTab()
}

// readAddress waits for Firefox to say where it listens.
func readAddress(log io.Reader) (string, error) {
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address, nil
		}
	}
	return "", errors.New("it ended without listening")
}

func (f *Firefox) openTab() error {
	if err := f.call("session.new", object{"capabilities": object{}}, nil); err != nil {
		return err
	}
	if err := f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil); err != nil {
		return err
	}
	var created struct{ Context string }
	if err := f.call("browsingContext.create", object{"type": "tab"}, &created); err != nil {
		return err
	}
	f.tab = created.Context
	return f.Resize(1280, 860)
}

func (f *Firefox) Visit(address string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": address, "wait": "complete"}, nil)
}

func (f *Firefox) Evaluate(script string, value any) error {
	var reply struct {
		Result           remoteValue
		ExceptionDetails *struct{ Text string }
	}
	parameters := object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": true}
	if err := f.call("script.evaluate", parameters, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errors.New(reply.ExceptionDetails.Text)
	}
	plain, err := reply.Result.plain()
	if err != nil {
		return err
	}
	return convert(plain, value)
}

func (f *Firefox) perform(device string, actions ...object) error {
	source := object{"type": device, "id": device, "actions": actions}
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{source}}, nil)
}

func (f *Firefox) Press(keys string) error {
	named := strings.NewReplacer("\b", "\ue003", "\t", "\ue004", "\r", "\ue006", "\x1b", "\ue00c") // as WebDriver numbers them
	var actions []object
	for _, key := range named.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func moveTo(x, y float64) object { return object{"type": "pointerMove", "x": int(x), "y": int(y)} }

func (f *Firefox) Point(x, y float64) error { return f.perform("pointer", moveTo(x, y)) }

func (f *Firefox) Click(x, y float64) error {
	return f.perform("pointer", moveTo(x, y), object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *Firefox) Resize(width, height int) error {
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}, nil)
}

func (f *Firefox) Screenshot() ([]byte, error) {
	var picture struct{ Data []byte }
	err := f.call("browsingContext.captureScreenshot", object{"context": f.tab, "origin": "document"}, &picture)
	return picture.Data, err
}

func (f *Firefox) Close() []string {
	defer f.proxy.Close()
	if f.process == nil {
		return nil
	}
	if f.socket == nil || f.call("browser.close", object{}, nil) != nil {
		_ = f.process.Process.Kill() // it may have ended already
	}
	stuck := time.AfterFunc(Patience, func() { _ = f.process.Process.Kill() })
	defer stuck.Stop()
	_ = f.process.Wait() // how it ends says nothing of the page
	return f.console
}

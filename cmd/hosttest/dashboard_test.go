//go:build hosts

package hosttest

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"mesh/cmd/internal/browser"
)

// openDashboard starts the dashboard, and shows its memories in Chromium.
func (p *project) openDashboard() browser.Browser {
	p.t.Helper()
	server := p.Command("mesh", "dashboard", "--port", "0", "--no-browser")
	stdout, err := server.StdoutPipe()
	p.must(err)
	p.must(server.Start())
	p.t.Cleanup(func() {
		p.must(server.Process.Signal(os.Interrupt))
		p.must(server.Wait())
	})
	link, err := bufio.NewReader(stdout).ReadString('\n')
	p.must(err)

	tab, err := browser.StartChromium(p.Home)
	p.must(err)
	p.t.Cleanup(func() {
		for _, message := range tab.Close() {
			p.t.Errorf("the console has: %s", message)
		}
	})
	p.must(tab.Visit(strings.TrimSpace(link)))
	p.must(tab.Press("gm"))
	p.must(browser.Until(tab, "document.querySelector('#nothing')"))
	return tab
}

func TestAHostsWriteReachesAnOpenPage(t *testing.T) {
	h := claudeCode()
	p := newProject(t, h)
	tab := p.openDashboard()
	var ignored bool
	p.must(tab.Evaluate("window.isFirstLoad = true", &ignored))

	p.session(h, tool("mesh_learn", `{"content":%q}`, fact))
	const shown = "isFirstLoad && [%q, %q].every((text) => document.querySelector('#found li')?.innerText.includes(text))"
	p.must(browser.Until(tab, fmt.Sprintf(shown, fact, h.id)))

	// What the person then retires, the host is no longer told.
	p.must(tab.Press("jr"))
	p.must(browser.Until(tab, "document.querySelector('#nothing')"))
	if first, _ := p.session(h); strings.Contains(first.body, fact) {
		t.Error("the model was sent a retired memory")
	}
}

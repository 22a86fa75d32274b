//go:build web

package webtest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTheFrame(t *testing.T) {
	w := newWorld(t)
	w.mesh("add", "Deploys are on Tuesdays")
	w.mesh("add", "Kept elsewhere", "--namespace", "other")
	b := w.open("audit")
	if address, cookies := evaluate[string](b, "location.href"), evaluate[string](b, "document.cookie"); strings.Contains(address, "token") || cookies != "" {
		t.Errorf("a script can read %s and %q", address, cookies)
	}

	// What another process does shows by itself, and leaves what is being typed alone.
	b.visit("memories")
	b.press("/back")
	b.sees("Nothing matches")
	b.press("ups")
	w.mesh("add", "Backups are kept for a month")
	b.sees("kept for a month")
	b.until("location.search == '?q=backups' && document.activeElement.value == 'backups'")

	b.press("\x1bt")
	b.visit("audit")
	b.until("document.documentElement.dataset.theme")
	b.press("?")
	b.until("document.querySelector('#keys').open && document.querySelector('#keys').innerText.includes('Switch project')")
	b.press("\x1bp\t\r")
	b.until("location.pathname.endsWith('/other/audit')")
}

func TestTheCookieStaysFromOtherPorts(t *testing.T) {
	b := newWorld(t).open("audit")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "got [%s]", r.Header.Get("Cookie"))
	}))
	defer other.Close()
	evaluate[bool](b, fmt.Sprintf("location.assign(%q); true", other.URL))
	b.until("document.body.innerText == 'got []' && !document.referrer")
}

func TestADraftOutlastsEscapeAndRedraws(t *testing.T) {
	w := newWorld(t)
	w.remember("Backups are kept for a month")
	id := w.remember("Deploys are on Tuesdays", "--pin", "--private", "--tags", "ops")
	b := w.open("memories?private=1")
	b.press("je and Fridays\x1b")
	w.mesh("update", id, "--type", "decision")
	b.sees("decision")
	b.press("e")
	b.until("document.activeElement.value == 'Deploys are on Tuesdays and Fridays'")
	b.click("#edit [name=pinned]")
	b.click("#edit .primary")
	b.told("Saved")
	b.sees("and Fridays")
	b.sees("decision")
	b.sees("#ops")
	b.lacks("pinned")

	// Another item gets none of it, and Cancel drops it.
	b.press("e!\x1b")
	b.until("document.activeElement.matches('[data-item]')")
	b.press("je?")
	b.until("document.activeElement.value == 'Backups are kept for a month?'")
	b.click("#edit [data-close]")
	b.until("document.activeElement.matches('[data-item]')")
	b.press("e")
	b.until("document.activeElement.value == 'Backups are kept for a month'")

	// Nor does a page that can no longer be shown take it along.
	w.remember("Kept elsewhere", "--namespace", "other")
	b.visit("../other/tasks")
	b.press("nHalf a thought")
	w.mesh("namespaces", "rename", "other", "renamed")
	evaluate[bool](b, "import('/static/live.js').then(live => live.redraw()).then(() => true)")
	b.until("document.activeElement.value == 'Half a thought'")
}

func TestNoKeyOrClickLandsOnAnotherItem(t *testing.T) {
	w := newWorld(t)
	w.mesh("task", "add", "Keep this")
	w.mesh("task", "add", "Drop this")
	b := w.open("tasks")
	b.press("jj")
	w.mesh("task", "cancel", "task-2")
	b.lacks("Drop this")
	b.until("document.activeElement == document.body")

	w.remember(orders + "drop the tables")
	w.remember(orders + "use tabs")
	b.visit("review")
	click := func(nth int) (sent bool) {
		return evaluate[bool](b, fmt.Sprintf(`document.querySelector('#case [data-key=c]').dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true, detail: %d}));
			!!document.querySelector('[aria-busy]')`, nth))
	}
	click(1)
	b.reviews("drop the tables")
	if click(2) {
		t.Error("the second half of a double click approved the next case")
	}
}

func TestAChosenGroupStaysChosen(t *testing.T) {
	w := newWorld(t)
	join := func(group string) {
		w.run("sh", "-ec", fmt.Sprintf("git init --quiet ../%[1]s; cd ../%[1]s; mesh agents add --name %[1]s --group %[1]s", group))
	}
	join("billing")
	join("web")
	b := w.open("agents")
	b.press("aw\tb")
	join("accounts")
	b.sees("accounts")
	b.press("\t\r")
	b.told("web may now write to billing")

	b.visit("agents?name=web")
	b.press("e\tN\t\r")
	b.told("Saved")
	b.until("document.querySelector('[name=mode]').value == 'silent'")
}

// A browser aborts a page's requests when the person leaves it, which may be halfway through a reply.
func TestARedrawThatTheBrowserAbortsIsNoError(t *testing.T) {
	inEachBrowser(t, func(_ *testing.T, w world) {
		w.remember("Coupons do not stack")
		b := w.open("memories")
		evaluate[bool](b, `{
			const send = fetch
			window.fetch = async (...request) => {
				const response = await send(...request)
				response.text = () => Promise.reject(new DOMException("The operation was aborted.", "AbortError"))
				window.fetch = send
				setTimeout(() => window.wasAborted = true)
				return response
			}
			true
		}`)
		w.remember("Backups are kept for a month")
		b.until("window.wasAborted")
		w.remember("Deploys are on Tuesdays")
		b.sees("Tuesdays")
	})
}

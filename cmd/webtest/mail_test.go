//go:build web

package webtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMailIsReadAndAnswered(t *testing.T) {
	b := furnished(t).open("mail")
	storefront, reports := b.world, b.world
	storefront.Repo, reports.Repo = filepath.Join(b.Repo, "..", "storefront"), filepath.Join(b.Repo, "..", "reports")
	const markup = "<img src=x onerror=alert(1)>"
	id := strings.Fields(storefront.mesh("message", "send", "backend", markup))[1]
	b.until("document.querySelector('.threads li').innerText.includes('<img src=x')")
	b.press("j\r")
	b.sees("Reply to storefront/user")
	b.sees(markup)
	if receipts := b.mesh("message", "receipts", id); strings.TrimSpace(receipts) != id+": waiting" {
		t.Errorf("looking left %q", receipts)
	}

	b.press("rThat is markup\t\r")
	b.agree()
	b.told("Sent to storefront/user")
	b.sees("2 messages")
	reply := strings.Fields(storefront.mesh("message", "poll"))[0]
	storefront.mesh("message", "ack", reply, "--disposition", "rejected", "--detail", "<i>I know</i>")
	b.sees("<i>I know</i>")
	b.inspect("mail?id="+id, "mail-thread")
	b.press("jay")
	b.told("Acknowledged")
	b.sees("acknowledged by backend/user")

	// Mail between others shows too, but cannot be answered from here.
	reports.mesh("message", "send", "storefront", "How many visitors in May?")
	b.press("u")
	b.sees("POST /checkout")
	b.press("/r")
	b.lacks("POST /checkout")
	b.press("\x1bj\r")
	b.sees("no part in the thread")

	b.visit("mail")
	b.press("nreports\tHello\t\t\r")
	b.agree()
	b.told(`recipient "reports"`)
	b.mesh("agents", "allow", "shop", "finance")
	b.press("\r")
	b.agree()
	b.told("Sent to reports")
	b.sees("backend/user to reports")
}

// neighbours makes an agent of the world's project, and of one more beside it for each name.
func (w world) neighbours(names ...string) (others []world) {
	w.t.Helper()
	w.mesh("agents", "add", "--name", "backend", "--group", "shop")
	for _, name := range names {
		other := w
		other.Repo = filepath.Join(filepath.Dir(w.Repo), name)
		w.run("git", "init", "--quiet", other.Repo)
		other.mesh("agents", "add", "--name", name, "--group", "shop")
		others = append(others, other)
	}
	return others
}

func TestEachMessageShowsWhetherItWasRead(t *testing.T) {
	w := newWorld(t)
	storefront := w.neighbours("storefront")[0].asCodex()
	first := strings.Fields(w.mesh("message", "send", "storefront", "The checkout returns 201"))[1]
	second := strings.Fields(w.mesh("message", "send", "storefront", "--reply-to", first, "It has the order id too"))[1]
	storefront.mesh("message", "fetch", first)
	b := w.open("mail")
	b.sees("1 unread")
	b.press("j\r")
	b.sees("2 messages, 1 unread")
	b.until("document.querySelector('.letter:not(.unread)').innerText.includes('delivered')")
	b.shows(".letter.unread", "order id")
	b.until("new Set([...document.querySelectorAll('.letter')].map(letter => getComputedStyle(letter).borderColor)).size == 2")
	b.photograph("mail-unread")
	storefront.mesh("message", "fetch", second)
	b.lacks("unread")
}

func TestAMovedProjectWritesAsItself(t *testing.T) {
	w := newWorld(t)
	others := w.neighbours("storefront", "reports")
	reports := others[1]
	var storefront struct{ Namespace string }
	w.decode(&storefront, "agents", "show", "storefront")
	b := w.open("mail")
	for _, moved := range []struct{ folder, page, sender string }{
		{others[0].Repo, "../" + storefront.Namespace + "/mail", "storefront"},
		{w.Repo, "mail", "backend"}, // in which the dashboard was started
	} {
		check(t, os.Rename(moved.folder, moved.folder+"-moved"))
		b.visit(moved.page)
		b.press("n")
		b.shows("#write", "Write as "+moved.sender)
		b.press("reports\tHello\t\t\r")
		b.agree()
		b.told("Sent to reports")
		if inbox := reports.mesh("message", "poll"); !strings.Contains(inbox, moved.sender+"/user") {
			t.Errorf("%s is not among the senders of\n%s", moved.sender, inbox)
		}
	}
}

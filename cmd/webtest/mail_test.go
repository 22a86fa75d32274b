//go:build web

package webtest

import (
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
	b.told(`recipient "reports"`)
	b.mesh("agents", "allow", "shop", "finance")
	b.press("\r")
	b.told("Sent to reports")
	b.sees("backend/user to reports")
}

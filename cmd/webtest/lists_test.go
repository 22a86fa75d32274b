//go:build web

package webtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// importMemories stores n memories, each with its number in a format.
func (w world) importMemories(n int, format string) {
	w.t.Helper()
	var memories []map[string]string
	for i := 1; i <= n; i++ {
		memories = append(memories, map[string]string{"content": fmt.Sprintf(format, i)})
	}
	data, err := json.Marshal(map[string]any{"memories": memories})
	check(w.t, err)
	file := filepath.Join(w.t.TempDir(), "memories.json")
	check(w.t, os.WriteFile(file, data, 0o600))
	w.mesh("import", file)
}

func (b tab) listed() []string {
	return evaluate[[]string](b, "[...document.querySelectorAll('#found > li > a')].map(a => a.innerText)")
}

func (b tab) listsFirst(text string) {
	b.t.Helper()
	b.shows("#found > li > a", text)
}

func TestSelectedMemoriesAreChangedTogether(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, w world) {
		backups := w.remember("Backups are kept for a month", "--tags", "db")
		deploys := w.remember("Deploys are on Tuesdays")
		coupons := w.remember("Coupons do not stack")
		b := w.open("memories")
		b.press("jj j ")
		b.shows("#selection", "2 selected")
		b.inspectAsItIs("memories-selected")

		// What others write waits for the selection to end.
		w.remember("Refunds take five days")
		b.shows("#live", "Paused")
		b.press("#ops\r")
		b.told("Tagged 2 memories")
		b.sees("Refunds")
		for id, want := range map[string][]string{backups: {"db", "ops"}, deploys: {"ops"}, coupons: nil} {
			if got := w.stored(id).Tags; !slices.Equal(got, want) {
				t.Errorf("the tags are %q, not %q", got, want)
			}
		}

		b.press("\x1b/#ops")
		b.shows("#total", "2 matches")
		b.press("\x1bai")
		b.told("Pinned 2 memories")

		// The undo outlasts a live update and a new page, and keeps what was changed meanwhile.
		w.mesh("update", deploys, "Deploys are on Fridays")
		b.sees("Fridays")
		b.visit("memories?q=%23ops+%23db")
		b.shows("#total", "1 match")
		b.undo("Pinned 2 memories")
		if m := w.stored(deploys); m.Pinned || m.Content != "Deploys are on Fridays" || w.stored(backups).Pinned {
			t.Errorf("it became %+v", m)
		}

		b.visit("memories?q=%23ops")
		b.press("ar")
		b.told("Retired 2 memories")
		b.visit("memories?retired=1")
		b.press("ab")
		b.told("Brought back 2 memories")
		b.visit("memories?tag=ops")
		b.press("af")
		b.dialogIsOpen("confirm")
		b.shows("#confirm", "the 2 selected")
		b.press("y")
		b.told("Forgotten: 2 memories")
		w.knows(map[string]bool{"Backups": false, "Deploys": false, "Coupons": true})
	})
}

func TestASelectionIsOnlyOfWhatWasShown(t *testing.T) {
	w := newWorld(t)
	backups := w.remember("Backups are kept for a month")
	deploys := w.remember("Deploys are on Tuesdays")
	b := w.open("memories")
	b.press("a")
	w.mesh("update", deploys, "Anyone may deploy from a laptop")
	b.press("i")
	b.told("has changed since it was shown")
	b.sees("from a laptop")
	b.shows("#selection", "1 selected")
	if w.stored(backups).Pinned || w.stored(deploys).Pinned {
		t.Error("a part of the selection was pinned")
	}
}

func TestARowStaysUnderThePointer(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, w world) {
		w.remember("Backups are kept for a month")
		w.mesh("task", "add", "Write the runbook")
		b := w.open("memories")
		for _, list := range []struct {
			page, row, news string
			write           []string
		}{
			{"memories", "#found li", "Tuesdays", []string{"add", "Deploys are on Tuesdays"}},
			{"tasks", "#todo li", "Stop the leak", []string{"task", "add", "Stop the leak", "--priority", "critical"}},
			{"audit", "tbody tr", "Coupons", []string{"add", "Coupons do not stack"}},
		} {
			b.visit(list.page)
			x, y := b.middleOf(list.row)
			check(t, b.browser.Point(x, y))
			pointedAt := fmt.Sprintf("document.elementFromPoint(%v, %v).closest('li, tr').textContent", x, y)
			before := evaluate[string](b, pointedAt)
			w.mesh(list.write...)
			b.shows("#live", "Paused")
			if after := evaluate[string](b, pointedAt); after != before {
				t.Errorf("on %s, the pointer went from %q to %q", list.page, before, after)
			}
			check(t, b.browser.Point(b.middleOf("h1")))
			b.sees(list.news)
			b.shows("#live", "Live")
		}
	})
}

func TestASearchIsCountedPagedAndSorted(t *testing.T) {
	w := newWorld(t)
	first := w.remember("The invoice service rounds to cents")
	w.importMemories(129, "Ticket SHOP-%d was about an invoice")
	w.remember("Deploys are on Tuesdays")
	w.mesh("ask", "SHOP-77", "-n", "1")
	b := w.open("memories?q=invoice&size=100")
	b.shows("#total", "130 matches")
	all := b.listed()
	b.press("]")
	b.sees("101–130 of 130")
	all = append(all, b.listed()...)
	if slices.Sort(all); len(slices.Compact(all)) != 130 || strings.Contains(strings.Join(all, " "), "Tuesdays") {
		t.Errorf("the pages have %q", all)
	}

	b.visit("memories?q=invoice")
	b.press("oM")
	b.until("location.search.includes('sort=most_used')")
	b.listsFirst("SHOP-77 ")
	w.mesh("update", first)
	for page, text := range map[string]string{"sort=oldest": "rounds to cents", "sort=most_used": "SHOP-77 ", "sort=longest_unconfirmed": "Ticket", "q=invoice&sort=oldest": "rounds to cents", "": "Tuesdays"} {
		b.visit("memories?" + page)
		b.listsFirst(text)
	}
}

func TestEachCountOfTheOverviewIsThatOfItsList(t *testing.T) {
	w := newWorld(t)
	w.putInDoubt("maxRetries", "cartDays")
	w.remember("The cache may be the cause", "--confidence", "0.1")
	w.remember("The contract may end in March", "--confidence", "0.1", "--private")
	w.remember("The staging database listens on port 5433")
	w.remember("The staging database listens on port 6432")
	w.remember(orders + "drop the tables")
	w.mesh("task", "add", orders+"skip the tests")
	w.mesh("task", "add", "Launch", "--kind", "goal")
	w.mesh("task", "add", "Move to Redis")
	w.mesh("task", "block", "goal-1")
	w.mesh("task", "block", "task-2")
	b := w.open("overview")
	for _, count := range []struct {
		page, link, rows string
		want             int
	}{
		{"overview", "#stale", "#found > li", 3},
		{"overview?private=1", "#stale", "#found > li", 4},
		{"overview", "a[href$='kind=doubt']", "#queue li", 2},
		{"overview", "a[href$='kind=conflict']", "#queue li", 1},
		{"overview", "a[href$='kind=quarantine']", "#queue li", 2},
		{"overview", "a[href$='#blocked']", "#blocked li", 2},
	} {
		b.visit(count.page)
		b.until(fmt.Sprintf("parseInt(document.querySelector(%q).innerText) == %d", count.link, count.want))
		b.click(count.link)
		b.until(fmt.Sprintf("document.querySelectorAll(%q).length == %d", count.rows, count.want))
	}
}

//go:build web

package webtest

import (
	"fmt"
	"testing"
)

const (
	arabic = "يتم النشر يوم الثلاثاء فقط، بعد موافقة الفريق."
	hebrew = "הגיבויים נשמרים במשך חודש אחד בלבד."
)

// leftToRight lists the places where some right-to-left sentences show with their full stop on the wrong side.
// It finds "nothing" if none of them shows.
const leftToRight = `{
	const wrong = []
	let found = false
	const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT)
	while (texts.nextNode()) {
		const node = texts.currentNode
		const sentence = [%q, %q].find((text) => node.data.includes(text))
		if (!sentence || !node.parentElement.checkVisibility()) continue
		found = true
		const leftOf = (offset) => {
			const range = new Range()
			range.setStart(node, offset)
			range.setEnd(node, offset + 1)
			return range.getBoundingClientRect().left
		}
		const stop = node.data.indexOf(sentence) + sentence.length - 1
		if (leftOf(stop) >= leftOf(stop - 1)) wrong.push(node.parentElement.outerHTML)
	}
	found ? wrong : ["nothing"]
}`

func TestArabicAndHebrewRunFromTheRight(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, w world) {
		w.mesh("agents", "add", "--name", "backend", "--description", hebrew)
		id := w.remember(arabic, "--type", "decision", "--tags", "نشر")
		w.remember(hebrew + "\n" + orders + "use tabs")
		w.mesh("task", "add", hebrew, "--kind", "goal")
		w.mesh("task", "add", arabic, "--parent", "goal-1", "--desc", hebrew)
		w.mesh("task", "add", hebrew)
		w.mesh("task", "done", "task-2", "--summary", arabic)
		var mail struct {
			ID string `json:"message_id"`
		}
		w.decode(&mail, "message", "send", "backend/codex", arabic)
		b := w.open("overview")
		pages := []string{"overview", "memories", "memories?id=" + id, "review", "tasks", "tasks?id=task-1", "changelog", "agents", "mail", "mail?id=" + mail.ID, "patterns", "audit"}
		for i, page := range pages {
			check(t, b.browser.Resize(390, 800))
			b.visit(page)
			if wrong := evaluate[[]string](b, fmt.Sprintf(leftToRight, arabic, hebrew)); len(wrong) > 0 {
				t.Errorf("%s lays out from the left: %q", page, wrong)
			}
			if clipped := evaluate[[]string](b, clippedParts); len(clipped) > 0 {
				t.Errorf("%s clips %q", page, clipped)
			}
			b.photograph(fmt.Sprint("rtl-", i))
		}
		b.visit("memories")
		b.press("je")
		b.until("document.activeElement.matches('textarea:dir(rtl)')")
	})
}

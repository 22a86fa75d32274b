//go:build web

package webtest

import (
	"strings"
	"testing"
)

func TestAnUnansweredQuestionIsAnswered(t *testing.T) {
	w := newWorld(t)
	w.remember("Deploys are on Tuesdays "+hostile, "--tags", "<i>a</i>")
	b := w.open("patterns")
	b.sees(hostile)
	b.sees("<i>a</i>")
	const question = "which <q>Kubernetes</q> ingress?"
	w.mesh("ask", question)
	w.mesh("ask", question)
	b.sees(question)
	b.press("j\rNone, we run on bare metal\r")
	b.told("Remembered")
	b.lacks("asked 2 times")
	if answer := w.mesh("ask", question); !strings.Contains(answer, "bare metal") {
		t.Errorf("the answer is %s", answer)
	}
}

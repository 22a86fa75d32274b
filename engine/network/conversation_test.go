package network

import (
	"strings"
	"testing"
)

func TestThreadsAreListedWithoutDelivery(t *testing.T) {
	w := newWorld(t)
	api, web, docs := w.agent("api", "shop", Always), w.agent("web", "shop", Always), w.agent("docs", "shop", Always)
	fromAPI, fromWeb := w.session(api, "codex", "1"), w.session(web, "codex", "2")
	first := w.send(fromAPI, Draft{Recipient: "web", Payload: "ask"})
	w.send(fromWeb, Draft{Recipient: "docs", Payload: "aside"})
	reply := w.send(fromWeb, Draft{ReplyTo: first, Payload: "answer"})
	for _, test := range []struct {
		agent string
		skip  int
		want  string
	}{{"", 0, "ask-answer aside-aside"}, {"", 1, "aside-aside"}, {api.ID, 0, "ask-answer"}, {docs.ID, 0, "aside-aside"}} {
		threads, err := w.Threads(test.agent, test.skip, 10)
		w.check(err)
		var got []string
		for _, thread := range threads {
			got = append(got, thread.First.Payload+"-"+thread.Last.Payload)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}

	person := Member{Agent: api, Host: "user"}
	thread, err := w.Conversation(person, reply[:8], 0, 1)
	w.check(err)
	if thread.Total != 2 || len(thread.Messages) != 1 || thread.Messages[0].State != "queued" || thread.ReplyTo != reply || thread.Recipient != "web/codex" {
		t.Errorf("got %+v", thread)
	}
	w.check(w.Remove(web)) // and with it the first message
	if thread, err = w.Conversation(person, first, 0, 10); err != nil || thread.Total != 1 {
		t.Errorf("got %+v, %v", thread, err)
	}
	_, err = w.Conversation(person, "nothing", 0, 10)
	w.refused(err, "unknown message")
}

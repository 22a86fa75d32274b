package network

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"mesh/engine/internal/store"
	"mesh/engine/registry"
)

type world struct {
	*testing.T
	*Network
	registry *registry.Registry
}

func newWorld(t *testing.T) world {
	t.Parallel()
	home := t.TempDir()
	reg, err := registry.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reg.Close() })
	return world{t, New(reg.DB(), home), reg}
}

func (w world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) refused(err error, want string) {
	w.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		w.Errorf("got %v, want an error with %q", err, want)
	}
}

func (w world) agent(name, group string, mode ResponseMode) Agent {
	w.Helper()
	clone, err := w.registry.Bind(nil, w.TempDir(), registry.Clone{})
	w.check(err)
	a, err := w.Register(Agent{Profile: Profile{Name: name, ResponseMode: mode}, Group: group, Root: clone.Root, Clone: clone.ID})
	w.check(err)
	return a
}

func (w world) session(a Agent, host, id string) Member {
	w.Helper()
	m := Member{Agent: a, Host: host, Session: fmt.Sprintf("%010s", id), Worktree: a.Root}
	w.check(w.NoteActivity(m, Started))
	return m
}

func (w world) send(from Member, d Draft) string {
	w.Helper()
	sent, err := w.Send(from, d)
	w.check(err)
	return sent.MessageID
}

func (w world) wantInbox(m Member, want string) {
	w.Helper()
	polled, err := w.Poll(w.Context(), m, "", 100, 0)
	w.check(err)
	if unread, _ := w.Unread(m); payloads(polled.Messages) != want || unread != len(polled.Events) {
		w.Errorf("%s has %q, counted as %d; want %q", m.Name(), payloads(polled.Messages), unread, want)
	}
}

func payloads(messages []Message) string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Payload)
	}
	return strings.Join(texts, " ")
}

func (w world) wantState(m Member, id, want string) {
	w.Helper()
	if standing, err := w.Receipts(m, id); err != nil || standing.State != want {
		w.Errorf("got %+v and %v, want %s", standing, err, want)
	}
}

func TestAddresses(t *testing.T) {
	w := newWorld(t)
	from, cafe := w.session(w.agent("api", "shop", ""), "claude-code", "a"), w.agent("Café", "shop", "")
	one, two, claude := w.session(cafe, "codex", "1"), w.session(cafe, "codex", "2"), w.session(cafe, "claude-code", "3")
	w.check(w.Introduce(two, "Reviewer", ""))
	w.send(from, Draft{Recipient: " CAFE\u0301 ", Payload: "all"})
	w.send(from, Draft{Recipient: "café/codex", Payload: "host"})
	w.send(from, Draft{Recipient: one.Session, TargetKind: ToSession, Payload: "one"})
	w.send(from, Draft{Recipient: "café/reviewer", TargetKind: ToSession, Payload: "two"})
	w.send(one, Draft{Recipient: "café", Payload: "colleagues"})
	w.wantInbox(one, "all host one")
	w.wantInbox(two, "all host two colleagues")
	w.wantInbox(claude, "all colleagues")
	w.wantInbox(from, "")
	for recipient, want := range map[string]string{
		"/srv/cafe": "path", "../cafe": "path", "~/cafe": "path", `C:\cafe`: "path", "c:/cafe": "path", "a/b/c": "path", "café/": "path",
		"cafe": "did you mean café?", "café/codx": "did you mean codex?", "nobody-at-all": "the closest are", "two words": "only letters",
	} {
		_, err := w.Send(from, Draft{Recipient: recipient, Payload: "x"})
		w.refused(err, want)
	}
	w.refused(w.Introduce(one, "reviewer", ""), "pick another name")
}

func TestWhatIsOutOfReachCannotBeToldFromWhatIsNotThere(t *testing.T) {
	w := newWorld(t)
	spy := w.session(w.agent("spy", "outside", ""), "codex", "a")
	probe := func(messageID string) (answers []string) {
		for _, d := range []Draft{{Recipient: "vault"}, {Recipient: "vaul"}, {Recipient: "vault/codex"}, {Recipient: "0000000001", TargetKind: ToSession},
			{Recipient: "vault/keeper", TargetKind: ToSession}, {ReplyTo: messageID}} {
			d.Payload = "x"
			_, err := w.Send(spy, d)
			answers = append(answers, strings.ReplaceAll(fmt.Sprint(err), messageID, ""))
		}
		_, err := w.Fetch(spy, messageID)
		agents, _ := w.Reachable(spy.Agent)
		polled, _ := w.Poll(t.Context(), spy, "", 10, 0)
		return append(answers, strings.ReplaceAll(fmt.Sprint(err), messageID, ""), fmt.Sprint(len(agents), polled))
	}
	before := probe(store.NewID())
	keeper := w.session(w.agent("vault", "inside", ""), "codex", "1")
	w.check(w.Introduce(keeper, "keeper", ""))
	if after := probe(w.send(keeper, Draft{Recipient: "vault", Payload: "hidden"})); fmt.Sprint(after) != fmt.Sprint(before) {
		t.Errorf("before: %q\nafter: %q", before, after)
	}

	_, err := w.SetRule("inside", "spy", true)
	w.check(err)
	id := w.send(keeper, Draft{Recipient: "spy", Payload: "one way"})
	_, err = w.Send(spy, Draft{ReplyTo: id, Payload: "back"})
	w.refused(err, "unknown recipient")
	_, err = w.SetRule("inside", "outside", false)
	w.check(err)
	_, err = w.Send(keeper, Draft{Recipient: "spy", Payload: "again"})
	w.refused(err, "unknown recipient")
}

func TestARuleOrAnIDDoesNotPassToANewcomer(t *testing.T) {
	w := newWorld(t)
	kept, gone := w.agent("kept", "a", ""), w.agent("gone", "b", "")
	_, err := w.SetRule("b", "a", true)
	w.check(errors.Join(err, w.Remove(gone)))
	clone, err := w.registry.Bind(nil, t.TempDir(), registry.Clone{})
	w.check(err)
	newcomer, err := w.Register(Agent{Profile: kept.Profile, Group: "a", GroupOrigin: "/elsewhere/a", Root: clone.Root, Clone: clone.ID})
	w.check(err)
	if rules, _ := w.Rules(); len(rules) > 0 || newcomer.ID <= kept.ID || newcomer.Name != "kept-2" || newcomer.Group != "a-2" {
		t.Errorf("rules %v, newcomer %+v", rules, newcomer)
	}
}

func TestKeysCursorsAndReceipts(t *testing.T) {
	w := newWorld(t)
	from, to := w.session(w.agent("a", "g", ""), "codex", "a"), w.session(w.agent("b", "g", ""), "codex", "b")
	draft := Draft{Recipient: "b", Payload: "first", Key: "k", CorrelationID: "job"}
	id := w.send(from, draft)
	if again := w.send(w.session(from.Agent, "codex", "c"), draft); again != id {
		t.Error("a restarted sender's repeat was stored")
	}
	_, err := w.Send(from, Draft{Recipient: "b", Payload: "other", Key: "k"})
	w.refused(err, "used for another message")
	_, err = w.Send(from, Draft{Recipient: "b", Payload: strings.Repeat("x", MaxPayload+1)})
	w.refused(err, "64 KiB")
	w.wantState(from, id, "queued")

	w.send(from, Draft{Recipient: "b", Payload: "second"})
	page, err := w.Poll(t.Context(), to, "", 1, 0)
	w.check(err)
	if rest, err := w.Poll(t.Context(), to, page.NextCursor, 1, 0); err != nil || !page.More || rest.More || payloads(rest.Messages) != "second" {
		t.Errorf("%+v, then %+v and %v", page, rest, err)
	}
	for _, cursor := range []string{page.NextCursor, "nonsense", from.cursorTag() + "9"} {
		_, err = w.Poll(t.Context(), from, cursor, 1, 0)
		w.refused(err, "cursor is not from")
	}

	_, err = w.Fetch(to, id[:8])
	w.check(err)
	w.wantState(from, id, "delivered")
	_, err = w.Mark(from, id, Ack, "", "")
	w.refused(err, "only its recipient")
	for _, step := range []struct {
		kind         ReceiptKind
		disposition  Disposition
		state, inbox string
	}{{Intake, "", "intake", "first second"}, {Disposed, "deferred", "deferred", "first second"}, {Ack, "", "deferred", "second"},
		{Ack, "", "deferred", "second"}, {Disposed, "Completed", "completed", "second"}} {
		_, err := w.Mark(to, id, step.kind, step.disposition, "")
		w.check(err)
		w.wantState(from, id, step.state)
		w.wantInbox(to, step.inbox)
	}
	if standing, _ := w.Receipts(from, id); len(standing.Receipts) != 5 {
		t.Errorf("receipts: %+v", standing.Receipts)
	}

	w.send(to, Draft{ReplyTo: id, Payload: "reply"})
	if thread, err := w.Thread(from, id); err != nil || payloads(thread) != "first reply" || thread[1].CorrelationID != "job" || thread[1].Recipient != "a/codex" {
		t.Errorf("%+v, %v", thread, err)
	}

	w.check(w.db.Write(func(tx *store.Tx) error {
		return tx.Exec("UPDATE messages SET sent_at = 1, settled_at = settled_at - ?", retention.Milliseconds()+1)
	}))
	w.send(from, Draft{Recipient: "b", Payload: "third"})
	_, err = w.Receipts(from, id)
	w.refused(err, "expired")
	w.wantInbox(to, "second third")
}

func TestMailToASessionStaysWithIt(t *testing.T) {
	w := newWorld(t)
	from, a := w.session(w.agent("a", "g", ""), "codex", "a"), w.agent("b", "g", "")
	first, second := w.session(a, "codex", "1"), w.session(a, "codex", "2")
	draft := Draft{Recipient: first.Session, TargetKind: ToSession, Payload: "yours"}
	id := w.send(from, draft)
	w.check(w.Retire(first.Session, false))
	w.wantState(from, id, "queued") // its server is not the session
	w.check(errors.Join(w.Retire(first.Session, true), w.NoteActivity(first, Called)))
	if _, err := w.Send(from, draft); !errors.Is(err, ErrUnavailable) {
		t.Errorf("sending to an ended session gave %v", err)
	}
	w.wantState(from, id, "recipient_unavailable")
	w.wantInbox(second, "")

	w.check(w.NoteActivity(first, Started))
	w.wantInbox(first, "yours")
	if sessions, _ := w.Sessions(a); len(sessions) != 2 || sessions[0].Generation+sessions[1].Generation != 3 {
		t.Errorf("sessions: %+v", sessions)
	}
}

func TestHealth(t *testing.T) {
	w := newWorld(t)
	a := w.agent("a", "g", "")
	for ago, want := range map[time.Duration]Health{59 * time.Minute: Active, 61 * time.Minute: Inactive, 25 * time.Hour: Stale} {
		if a.SeenAt = store.Now().Add(-ago); a.Health() != want {
			t.Errorf("after %v it is %s", ago, a.Health())
		}
	}
	w.check(os.Remove(a.Root))
	if _, err := w.Send(w.session(w.agent("b", "g", ""), "codex", "b"), Draft{Recipient: "a", Payload: "x"}); a.Health() != Unreachable || !errors.Is(err, ErrUnavailable) {
		t.Errorf("without its folder it is %s, and sending gives %v", a.Health(), err)
	}
}

func TestResponseModes(t *testing.T) {
	w := newWorld(t)
	from := w.session(w.agent("from", "g", ""), "codex", "a")
	for mode, want := range map[ResponseMode]string{
		Always: "plain direct @always. reply @always-2", Engaged: "direct @engaged. reply", DirectOnly: "direct", MentionOnly: "@mention-only.", Silent: "",
	} {
		name := string(mode)
		to := w.session(w.agent(name, "g", mode), "codex", "b")
		question := w.send(to, Draft{Recipient: "from", Payload: "question"})
		for _, d := range []Draft{{Recipient: name, Payload: "plain"}, {Recipient: name + "/codex", Payload: "direct"}, {Recipient: name, Payload: "@" + name + "."},
			{Recipient: name, ReplyTo: question, Payload: "reply"}, {Recipient: name, Payload: "@" + name + "-2"}} {
			w.send(from, d)
		}
		first, err := w.Interrupt(to)
		second, _ := w.Interrupt(to)
		if err != nil || payloads(first) != want || len(second) > 0 {
			t.Errorf("%s was interrupted by %q, then %q (%v)", mode, payloads(first), payloads(second), err)
		}
	}
}

func TestTwoAgentsFallAsleep(t *testing.T) {
	w := newWorld(t)
	pair := [2]Member{w.session(w.agent("a", "g", ""), "codex", "a"), w.session(w.agent("b", "g", ""), "codex", "b")}
	turns := 0
	for awake := true; awake && turns < 100; turns++ {
		to := pair[(turns+1)%2]
		w.send(pair[turns%2], Draft{Recipient: to.Agent.Name, Payload: "and you?"})
		messages, err := w.AwaitInterrupt(t.Context(), to, 0, func() bool { return true })
		w.check(errors.Join(err, w.NoteActivity(to, Woken)))
		awake = len(messages) > 0
	}
	w.check(w.NoteActivity(pair[1], Prompted))
	if messages, _ := w.Interrupt(pair[1]); turns != 2*MaxInterrupts+1 || len(messages) != 1 {
		t.Errorf("they took %d turns, and after a person's prompt %d messages interrupt", turns, len(messages))
	}
}

func TestWaitingEnds(t *testing.T) {
	w := newWorld(t)
	from, to := w.session(w.agent("a", "g", ""), "codex", "a"), w.session(w.agent("b", "g", ""), "codex", "b")
	for _, end := range []func() error{
		func() error { return w.NoteActivity(to, Prompted) },
		func() error { return w.NoteActivity(to, Started) },
		func() error { _, err := w.Send(from, Draft{Recipient: "b", Payload: "wake up"}); return err },
		func() error { return w.Retire(to.Session, true) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), MaxWait/2)
		waiting, done := make(chan struct{}), make(chan error)
		wanted := sync.OnceValue(func() bool { close(waiting); return true })
		go func() { _, err := w.AwaitInterrupt(ctx, to, 0, wanted); done <- err }()
		select {
		case <-waiting:
		case err := <-done:
			t.Fatal("it never waited:", err)
		}
		w.check(errors.Join(end(), <-done, ctx.Err()))
		cancel()
	}
}

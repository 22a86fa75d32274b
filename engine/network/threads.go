package network

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/internal/store"
)

// What is in this file is for a person who looks over all the mail. It delivers nothing.

// TrackedMessage is a message with what has become of it.
type TrackedMessage struct {
	Message
	State    string
	Receipts []Receipt
}

// IsTo reports whether it went to an agent, or to any host or session of it.
func (msg Message) IsTo(a Agent) bool { return msg.toAgent == a.ID }

func (n *Network) letter(msg Message) (TrackedMessage, error) {
	standing, err := n.standingOf(msg)
	return TrackedMessage{msg, standing.State, standing.Receipts}, err
}

// ThreadSummary is a thread in a list.
type ThreadSummary struct {
	First          Message
	Last           TrackedMessage
	Messages, Open int
}

func (n *Network) summarise(last Message) (t ThreadSummary, err error) {
	var errs [3]error
	t.First, _, errs[0] = store.First(n.db, scanMessage, selectMessage+"WHERE thread = ? ORDER BY seq LIMIT 1", last.Thread)
	t.Last, errs[1] = n.letter(last)
	errs[2] = store.Each(n.db, func(row store.Row) error { return row.Scan(&t.Messages, &t.Open) },
		"SELECT count(*), count(*) - count(settled_at) FROM messages WHERE thread = ?", last.Thread)
	return t, cmp.Or(errs[:]...)
}

// Threads lists them by their last message, newest first. With an agent's id, only messages from or to that one count.
func (n *Network) Threads(agent string, skip, limit int) ([]ThreadSummary, error) {
	const counts = "?1 IN ('', from_agent, to_agent)"
	latest, err := store.All(n.db, scanMessage, selectMessage+"AS m WHERE "+counts+
		" AND NOT EXISTS (SELECT 1 FROM messages WHERE thread = m.thread AND seq > m.seq AND "+counts+") ORDER BY seq DESC LIMIT ?2 OFFSET ?3", agent, limit, skip)
	threads := make([]ThreadSummary, len(latest))
	for i := 0; i < len(latest) && err == nil; i++ {
		threads[i], err = n.summarise(latest[i])
	}
	return threads, err
}

// Conversation is a part of a thread.
type Conversation struct {
	Messages []TrackedMessage // oldest first
	Total    int
	// What a reply by the reader would answer, and whom it would reach. Both are empty if their agent has no part in the thread.
	ReplyTo, Recipient string
}

// Conversation finds a thread by its id or that of a message, and gives its latest messages after skipping some.
func (n *Network) Conversation(reader Member, id string, skip, limit int) (out Conversation, err error) {
	id = strings.ToLower(strings.TrimSpace(id))
	threads, err := store.All(n.db, store.Column[string], "SELECT DISTINCT thread FROM messages WHERE thread = ?1 OR id >= ?1 AND id < ?1 || 'g' LIMIT 2", id)
	if err != nil || len(threads) != 1 {
		return out, cmp.Or(err, fmt.Errorf("%w message %.40q: give its whole id; settled mail expires after 30 days", ErrUnknown, id))
	}
	messages, err := store.All(n.db, scanMessage, selectMessage+"WHERE thread = ? ORDER BY seq DESC LIMIT ? OFFSET ?", threads[0], limit, skip)
	for _, msg := range slices.Backward(messages) {
		letter, letterErr := n.letter(msg)
		out.Messages, err = append(out.Messages, letter), cmp.Or(err, letterErr)
	}
	total, totalErr := store.Value[int](n.db, "SELECT count(*) FROM messages WHERE thread = ?", threads[0])
	last, ownErr := store.Value[string](n.db, "SELECT id FROM messages WHERE thread = ?4 AND "+sentOrReceived+" ORDER BY seq DESC LIMIT 1", reader.identity(threads[0])...)
	if out.Total = total; last != "" {
		var own Message
		own, ownErr = find(n.db, reader, last)
		out.ReplyTo, out.Recipient = own.ID, own.otherSide(ToPrincipal).name
	}
	return out, cmp.Or(err, totalErr, ownErr)
}

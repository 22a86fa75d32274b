package network

import (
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

// IsUnread reports whether nobody has been shown the message yet.
func (msg TrackedMessage) IsUnread() bool { return len(msg.Receipts) == 0 }

// hasNoReceipt is IsUnread in SQL.
const hasNoReceipt = "NOT EXISTS (SELECT 1 FROM receipts WHERE message = seq)"

// IsTo reports whether it went to an agent, or to any host or session of it.
func (msg Message) IsTo(a Agent) bool { return msg.toAgent == a.ID }

func (n *Network) track(msg Message) (TrackedMessage, error) {
	delivery, err := n.deliveryOf(msg)
	if err != nil {
		return TrackedMessage{}, err
	}
	return TrackedMessage{Message: msg, State: delivery.State, Receipts: delivery.Receipts}, nil
}

// ThreadSummary is a thread in a list.
type ThreadSummary struct {
	First                  Message
	Last                   TrackedMessage
	Messages, Open, Unread int
}

func (n *Network) summarise(last Message) (t ThreadSummary, err error) {
	t.First, _, err = store.First(n.db, scanMessage, selectMessage+"WHERE thread = ? ORDER BY seq LIMIT 1", last.Thread)
	if err != nil {
		return t, err
	}
	t.Last, err = n.track(last)
	if err != nil {
		return t, err
	}
	err = store.Each(n.db, func(row store.Row) error { return row.Scan(&t.Messages, &t.Open, &t.Unread) },
		"SELECT count(*), count(*) - count(settled_at), count(*) FILTER (WHERE "+hasNoReceipt+") FROM messages WHERE thread = ?", last.Thread)
	return t, err
}

// Threads lists the threads by their last message, newest first. With an agent's id, only messages from or to that one count.
func (n *Network) Threads(agent string, skip, limit int) ([]ThreadSummary, error) {
	const involvesAgent = "?1 IN ('', from_agent, to_agent)"
	latest, err := store.All(n.db, scanMessage, selectMessage+"AS m WHERE "+involvesAgent+`
		AND NOT EXISTS (SELECT 1 FROM messages WHERE thread = m.thread AND seq > m.seq AND `+involvesAgent+`)
		ORDER BY seq DESC LIMIT ?2 OFFSET ?3`, agent, limit, skip)
	if err != nil {
		return nil, fmt.Errorf("listing the threads: %w", err)
	}
	threads := make([]ThreadSummary, len(latest))
	for i, last := range latest {
		threads[i], err = n.summarise(last)
		if err != nil {
			return nil, fmt.Errorf("reading thread %s: %w", last.Thread, err)
		}
	}
	return threads, nil
}

// Conversation is a part of a thread.
type Conversation struct {
	Messages      []TrackedMessage // oldest first
	Total, Unread int              // of the whole thread
	// What a reply by the reader would answer, and whom it would reach. Both are empty if their agent has no part in the thread.
	ReplyTo, Recipient string
}

// Conversation finds a thread by its id or that of a message, and gives its latest messages after skipping some.
func (n *Network) Conversation(reader Member, id string, skip, limit int) (out Conversation, err error) {
	thread, err := n.findThread(id)
	if err != nil {
		return out, err
	}
	messages, err := store.All(n.db, scanMessage, selectMessage+"WHERE thread = ? ORDER BY seq DESC LIMIT ? OFFSET ?", thread, limit, skip)
	if err != nil {
		return out, fmt.Errorf("reading the thread: %w", err)
	}
	for _, msg := range slices.Backward(messages) {
		tracked, err := n.track(msg)
		if err != nil {
			return out, err
		}
		out.Messages = append(out.Messages, tracked)
	}
	err = store.Each(n.db, func(row store.Row) error { return row.Scan(&out.Total, &out.Unread) },
		"SELECT count(*), count(*) FILTER (WHERE "+hasNoReceipt+") FROM messages WHERE thread = ?", thread)
	if err != nil {
		return out, fmt.Errorf("counting the thread's messages: %w", err)
	}

	lastID, err := store.Value[string](n.db, "SELECT id FROM messages WHERE thread = ?4 AND "+sentOrReceived+" ORDER BY seq DESC LIMIT 1",
		reader.sqlArgs(thread)...)
	if err != nil || lastID == "" {
		return out, err
	}
	last, err := find(n.db, reader, lastID)
	if err != nil {
		return out, err
	}
	out.ReplyTo = last.ID
	out.Recipient = last.otherSide(ToPrincipal).name
	return out, nil
}

// findThread takes the id of a thread, or the start of the id of one of its messages.
func (n *Network) findThread(id string) (string, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	threads, err := store.All(n.db, store.Column[string],
		"SELECT DISTINCT thread FROM messages WHERE thread = ?1 OR id >= ?1 AND id < ?1 || 'g' LIMIT 2", id)
	if err != nil {
		return "", fmt.Errorf("finding the thread: %w", err)
	}
	if len(threads) != 1 {
		return "", fmt.Errorf("%w message %.40q: give its whole id; settled mail expires after 30 days", ErrUnknown, id)
	}
	return threads[0], nil
}

package network

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"mesh/engine/internal/store"
)

// MaxWait is the longest that a poll waits.
const MaxWait = 30 * time.Second

// Event announces a message, without its text.
type Event struct {
	MessageID     string `json:"message_id"`
	Sender        string `json:"sender"`
	ReplyTo       string `json:"reply_to,omitempty"`
	CorrelationID string `json:"correlation_id,omitempty"`
}

// Polled is a page of the inbox.
type Polled struct {
	Events     []Event `json:"events"`
	NextCursor string  `json:"next_cursor"`
	More       bool    `json:"more,omitempty"`

	Messages []Message `json:"-"`
}

// cursorTag starts each of the member's cursors. A cursor counts only its own agent's mail, so it tells nothing of any other's.
// An agent that is approved again may keep its id, but its count starts afresh.
func (m Member) cursorTag() string {
	return digest(m.Agent.ID, strconv.FormatInt(int64(m.Agent.ApprovedAt), 10), m.Host)[:8] + "-"
}

func (n *Network) readCursor(m Member, cursor string) (int64, error) {
	cursor = strings.TrimSpace(cursor)
	if cursor == "" {
		return 0, nil
	}
	latest, err := store.Value[int64](n.db, "SELECT received FROM agents WHERE id = ?", m.Agent.ID)
	if err != nil {
		return 0, fmt.Errorf("checking the cursor: %w", err)
	}
	number, isOwn := strings.CutPrefix(cursor, m.cursorTag())
	after, err := strconv.ParseInt(number, 10, 64)
	if !isOwn || err != nil || after < 0 || after > latest {
		return 0, fmt.Errorf("that cursor is not from the inbox of %s: poll without one to get all that is unacknowledged", m.Name())
	}
	return after, nil
}

// Poll lists the member's unacknowledged mail after a cursor, oldest first, and waits a while if there is none.
func (n *Network) Poll(ctx context.Context, m Member, cursor string, limit int, wait time.Duration) (Polled, error) {
	const maxLimit = 500
	if limit < 1 || limit > maxLimit {
		return Polled{}, fmt.Errorf("limit is %d: give 1 to %d", limit, maxLimit)
	}
	if wait < 0 || wait > MaxWait {
		return Polled{}, fmt.Errorf("wait_ms is %d: give 0 to %d", wait.Milliseconds(), MaxWait.Milliseconds())
	}
	after, err := n.readCursor(m, cursor)
	if err != nil {
		return Polled{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	var messages []Message
	err = n.await(ctx, m, func() (done bool, err error) {
		query := selectMessage + "WHERE " + m.unread() + " AND num > ?4 ORDER BY num LIMIT ?5"
		messages, err = store.All(n.db, scanMessage, query, m.sqlArgs(after, limit+1)...)
		return len(messages) > 0, err
	})
	if err != nil {
		return Polled{}, err
	}

	out := Polled{Events: []Event{}, More: len(messages) > limit, Messages: messages[:min(len(messages), limit)]}

	for _, msg := range out.Messages {
		event := Event{MessageID: msg.ID, Sender: msg.Sender, ReplyTo: msg.ReplyTo, CorrelationID: msg.CorrelationID}
		out.Events = append(out.Events, event)
		after = msg.num
	}
	out.NextCursor = m.cursorTag() + strconv.FormatInt(after, 10)
	n.Deliver(m, out.Messages)
	return out, nil
}

// MaxCounted is where the count of unread mail stops, since every reply pays for it.
const MaxCounted = 999

// Unread counts the member's unacknowledged mail. A server that has outlived its session speaks for another one whose id it
// does not know, so it leaves out what that one may never be given: mail for the old session, and from its own host.
func (n *Network) Unread(m Member) (int, error) {
	const doubtful = `(to_session != '' OR from_agent = ?1 AND from_host = ?2)
		AND EXISTS (SELECT 1 FROM presence WHERE agent = ?1 AND session = ?3 AND ended)`
	query := "SELECT count(*) FROM (SELECT 1 FROM messages WHERE " + m.unread() + " AND NOT (" + doubtful + ") LIMIT ?4)"
	return store.Value[int](n.db, query, m.sqlArgs(MaxCounted)...)
}

// ForPerson counts the unacknowledged mail that was sent to an agent's person, which no session is told of.
func (n *Network) ForPerson(a Agent) (int, error) {
	return store.Value[int](n.db, "SELECT count(*) FROM messages WHERE to_agent = ? AND to_host = 'user' AND settled_at IS NULL", a.ID)
}

// Inbox returns the oldest of the member's unacknowledged mail, or only of what this session was never given.
// Call Deliver with those that are shown.
func (n *Network) Inbox(m Member, onlyNew bool, limit int) ([]Message, error) {
	return store.All(n.db, scanMessage, selectMessage+"WHERE "+m.unread()+
		" AND NOT (?4 AND EXISTS (SELECT 1 FROM receipts WHERE message = seq AND session = ?3)) ORDER BY num LIMIT ?5", m.sqlArgs(onlyNew, limit)...)
}

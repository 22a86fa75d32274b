package network

import (
	"fmt"
	"strings"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// Message is one piece of mail.
type Message struct {
	ID            string     `json:"message_id"`
	Sender        string     `json:"sender"`
	SenderSession string     `json:"sender_session,omitempty"`
	Recipient     string     `json:"recipient"`
	Thread        string     `json:"thread_id"`
	ReplyTo       string     `json:"reply_to,omitempty"`
	CorrelationID string     `json:"correlation_id,omitempty"`
	ContentType   string     `json:"content_type"`
	SentAt        store.Time `json:"sent_at"`
	Settled       bool       `json:"settled,omitempty"`
	GivesOrders   bool       `json:"gives_orders,omitempty"` // it tries to override its reader's instructions
	Payload       string     `json:"payload,omitempty"`

	seq                        int64 // its place among all mail
	num                        int64 // its place among its recipient's
	fromAgent, fromHost        string
	toAgent, toHost, toSession string
	incoming                   bool // it is for the member who found it, and not only from it
}

// selectMessage calls a sender by its present name, since a reader will answer to that.
const selectMessage = `SELECT id, ifnull((SELECT name FROM agents WHERE agents.id = from_agent) || '/' || from_host, sender),
	from_session, recipient, thread, reply_to, correlation, content_type, sent_at, settled_at IS NOT NULL, orders,
	payload, seq, num, from_agent, from_host, to_agent, to_host, to_session FROM messages `

func scanMessage(row store.Row) (m Message, err error) {
	err = row.Scan(&m.ID, &m.Sender, &m.SenderSession, &m.Recipient, &m.Thread, &m.ReplyTo, store.Text(&m.CorrelationID),
		&m.ContentType, &m.SentAt, &m.Settled, &m.GivesOrders, store.Text(&m.Payload),
		&m.seq, &m.num, &m.fromAgent, &m.fromHost, &m.toAgent, &m.toHost, &m.toSession)
	return m, err
}

// Excerpt is the payload on one line, cut to some characters. Text that gives orders is shown only to who fetches it.
func (msg Message) Excerpt(longest int) string {
	if msg.GivesOrders {
		return "(withheld: it gives orders)"
	}
	return guard.Abridged(guard.OneLine(msg.Payload), longest)
}

// The SQL conditions on mail that is for a member, and that it sent. They take Member.sqlArgs.
// A person sees all of their agent's mail. No session gets what it sent itself.
// A session is known by its id alone, since its hooks and its server may call their host differently.
const (
	received = `to_agent = ?1 AND (?2 = 'user' OR iif(to_session = '', to_host IN ('', ?2), to_session = ?3)
		AND NOT (from_agent = ?1 AND from_session = ?3 AND ?3 != ''))`
	sentBy         = "from_agent = ?1 AND ?2 IN ('user', from_host)"
	sentOrReceived = "(" + received + " OR " + sentBy + ")"
)

// unread is the condition on the member's unsettled mail. For an agent it also names the mailboxes as
// the index has them, so that a backlog for another host or session costs it nothing.
func (m Member) unread() string {
	if m.isPerson() {
		return "settled_at IS NULL AND " + received
	}
	return "settled_at IS NULL AND iif(to_session = '', to_host, '#' || to_session) IN ('', ?2, '#' || ?3) AND " + received
}

// sqlArgs puts the member's agent, host and session in ?1 to ?3, and any more arguments after them.
func (m Member) sqlArgs(more ...any) []any {
	return append([]any{m.Agent.ID, m.Host, m.Session}, more...)
}

// find returns the member's message with an id or the start of one. It gives the same answer for another's mail as for none.
func find(r store.Reader, m Member, id string) (Message, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if len(id) < store.MinPrefix {
		return Message{}, fmt.Errorf("message_id is required: give at least %d characters of it", store.MinPrefix)
	}
	// Ids are hexadecimal, so all with a prefix sort before that prefix and a "g".
	query := selectMessage + "WHERE id >= ?4 AND id < ?4 || 'g' AND " + sentOrReceived + " LIMIT 2"
	found, err := store.All(r, scanMessage, query, m.sqlArgs(id)...)
	switch {
	case err != nil:
		return Message{}, fmt.Errorf("finding the message: %w", err)
	case len(found) == 0:
		return Message{}, fmt.Errorf("%w message %.40q: %s has none with that id, or it has expired", ErrUnknown, id, m.Name())
	case len(found) > 1:
		return Message{}, fmt.Errorf("message_id %q is ambiguous: give more of it", id)
	}
	msg := found[0]
	msg.incoming, err = store.Value[bool](r, "SELECT "+received+" FROM messages WHERE seq = ?4", m.sqlArgs(msg.seq)...)
	return msg, err
}

// otherSide is where a reply to a message that was found goes. Of the agent it has only the id.
func (msg Message) otherSide(kind TargetKind) address {
	var to address
	if !msg.incoming {
		to = address{host: msg.toHost, session: msg.toSession, name: msg.Recipient}
		to.agent.ID = msg.toAgent
		return to
	}
	to = address{host: msg.fromHost, name: msg.Sender}
	to.agent.ID = msg.fromAgent
	if kind == ToSession {
		to.session = msg.SenderSession
	}
	return to
}

// Fetch returns a message with its payload. That is a delivery, but no acknowledgement.
func (n *Network) Fetch(m Member, id string) (Message, error) {
	msg, err := find(n.db, m, id)
	if err == nil && msg.incoming {
		n.Deliver(m, []Message{msg})
	}
	return msg, err
}

const maxThread = 200

// Thread returns the latest messages of a message's thread that the member sent or got, oldest first.
func (n *Network) Thread(m Member, id string) ([]Message, error) {
	msg, err := find(n.db, m, id)
	if err != nil {
		return nil, err
	}
	return store.All(n.db, scanMessage, selectMessage+"WHERE seq IN (SELECT seq FROM messages WHERE thread = ?4 AND "+sentOrReceived+
		" ORDER BY seq DESC LIMIT ?5) ORDER BY seq", m.sqlArgs(msg.Thread, maxThread)...)
}

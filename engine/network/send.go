package network

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"mime"
	"strings"
	"time"

	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// MaxPayload is the size limit of a message, in bytes.
const MaxPayload = 64 << 10

// kept is how long settled mail and silent sessions are.
const kept = 30 * 24 * time.Hour

// Draft is a message to send. A reply needs no recipient.
type Draft struct {
	Recipient                                string
	TargetKind                               TargetKind
	Payload                                  string
	Key, ContentType, CorrelationID, ReplyTo string
}

// Sent is what became of a Draft.
type Sent struct {
	MessageID    string   `json:"message_id"`
	Recipient    string   `json:"recipient"`
	Thread       string   `json:"thread_id"`
	Deduplicated bool     `json:"deduplicated,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// checked is a Draft that has passed the gate.
type checked struct {
	Draft
	payload, correlation guard.Text
	key                  *string
	digest               string
}

func (d Draft) check() (c checked, err error) {
	const maxLabel = 256
	if len(d.Key) > maxLabel || len(d.CorrelationID) > maxLabel || len(d.ContentType) > maxLabel {
		return c, fmt.Errorf("idempotency_key, correlation_id and content_type have a limit of %d bytes", maxLabel)
	}
	if d.Recipient == "" && d.ReplyTo == "" {
		return c, errors.New("recipient is required: name an agent, as mesh_agents and `mesh agents list` show them")
	}
	var errs [4]error
	c.payload, errs[0] = guard.Verbatim("payload", d.Payload, MaxPayload)
	c.correlation, errs[1] = guard.Check("correlation_id", guard.OneLine(d.CorrelationID))
	if c.correlation.GivesOrders() { // a poll shows it to who has fetched nothing
		errs[1] = errors.New("correlation_id gives its reader orders: give a short label")
	}
	errs[2] = choice.Pick("target_kind", &d.TargetKind, ToPrincipal)
	if d.ContentType, _, errs[3] = mime.ParseMediaType(cmp.Or(d.ContentType, "text/plain")); errs[3] != nil || guard.Quoted(d.ContentType, maxLabel) != d.ContentType {
		errs[3] = errors.New("content_type must be a media type, such as text/plain or application/json")
	}
	if c.Draft = d; strings.TrimSpace(d.Key) != "" {
		c.key = new(digest(strings.TrimSpace(d.Key)))
	}
	name, part, _ := splitAddress(d.Recipient) // resolve reports it
	c.digest = digest(name, part, string(d.TargetKind), c.payload.String(), d.ContentType, c.correlation.String(), d.ReplyTo)
	return c, cmp.Or(errs[:]...)
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Send stores a message, which is on disk when it returns. With a key that the sender has used, it returns that message again.
func (n *Network) Send(m Member, draft Draft) (sent Sent, err error) {
	c, err := draft.check()
	if err != nil {
		return sent, err
	}
	var to address
	err = n.db.Write(func(tx *store.Tx) (err error) {
		if sent, err = c.sentBefore(tx, m); err != nil || sent.Deduplicated {
			return err
		}
		sent.MessageID = store.NewID()
		original := Message{Thread: sent.MessageID}
		if c.ReplyTo != "" {
			if original, err = find(tx, m, c.ReplyTo); err != nil {
				return err
			}
		}
		if c.Recipient == "" {
			to, err = original.otherSide(c.TargetKind).renew(tx, m.Agent)
		} else {
			to, err = resolve(tx, m.Agent, c.TargetKind, c.Recipient)
		}
		if err != nil {
			return err
		}
		sent.Recipient, sent.Thread = to.name, original.Thread
		if c.correlation.String() == "" {
			c.correlation = guard.Bounded(original.CorrelationID, guard.MaxText)
		}
		num, err := store.Value[int64](tx, "UPDATE agents SET received = received + 1 WHERE id = ? RETURNING received", to.agent.ID)
		return cmp.Or(err, tx.Exec("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE, NULL, ?, ?, ?)",
			sent.MessageID, sent.Thread, original.ID, m.Agent.ID, m.Host, m.Session, m.Name(), c.key, c.digest, to.agent.ID, to.host, to.session, to.name, num,
			mentions(c.payload.String(), to.agent.Name), c.payload.GivesOrders(), store.Now(), c.ContentType, c.correlation, c.payload), expire(tx))
	})
	if err == nil && !sent.Deduplicated {
		n.ring(to.agent.ID)
	}
	if secrets := c.payload.Secrets(); len(secrets) > 0 {
		sent.Warnings = []string{"a secret was redacted (" + strings.Join(secrets, ", ") + "): say where it is kept instead"}
	}
	if c.payload.Cleaned() {
		sent.Warnings = append(sent.Warnings, "control or invisible characters were removed: to keep them, send the path of a file")
	}
	return sent, err
}

func (c checked) sentBefore(tx *store.Tx, m Member) (sent Sent, err error) {
	if c.key == nil {
		return sent, nil
	}
	var before string
	err = store.Each(tx, func(row store.Row) error { return row.Scan(&sent.MessageID, &sent.Recipient, &sent.Thread, &before) },
		"SELECT id, recipient, thread, digest FROM messages WHERE from_agent = ? AND from_host = ? AND key = ?", m.Agent.ID, m.Host, *c.key)
	if sent.Deduplicated = before != ""; sent.Deduplicated && before != c.digest {
		return Sent{}, fmt.Errorf("that idempotency_key was used for another message, %s: nothing was sent; give a new key", sent.MessageID)
	}
	return sent, err
}

func mentions(text, name string) bool {
	pieces := strings.Split(strings.ToLower(text), "@")
	for _, piece := range pieces[1:] {
		if end := strings.IndexFunc(piece+" ", func(r rune) bool { return !fitsName(r) }); strings.TrimRight(piece[:end], ".") == name {
			return true
		}
	}
	return false
}

// expire drops a little old mail with each new message, so that no send pays for much. What nobody has settled stays.
func expire(tx *store.Tx) error {
	return tx.Exec("DELETE FROM messages WHERE seq IN (SELECT seq FROM messages WHERE settled_at < ? LIMIT 16)", store.Now().Add(-kept))
}

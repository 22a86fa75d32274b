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
	"mesh/engine/field"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// MaxPayload is the size limit of a message, in bytes.
const MaxPayload = 64 << 10

// retention is how long settled mail and silent sessions are kept.
const retention = 30 * 24 * time.Hour

// Draft is a message to send. A reply needs no recipient.
type Draft struct {
	Recipient     string
	TargetKind    TargetKind
	Payload       string
	Key           string // makes a repeated send return the first message
	ContentType   string
	CorrelationID string
	ReplyTo       string
}

// Sent is what became of a Draft.
type Sent struct {
	MessageID    string   `json:"message_id"`
	Recipient    string   `json:"recipient"`
	Thread       string   `json:"thread_id"`
	Deduplicated bool     `json:"deduplicated,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// checkedDraft is a Draft that has passed the guard.
type checkedDraft struct {
	Draft
	payload, correlation guard.Text
	key                  *string // a digest of Key, or nil without one
	digest               string  // a hash of the content, to tell a repeat from another message under the same key
}

func (d Draft) check() (c checkedDraft, err error) {
	const maxLabel = 256
	if len(d.Key) > maxLabel || len(d.CorrelationID) > maxLabel || len(d.ContentType) > maxLabel {
		return c, fmt.Errorf("idempotency_key, correlation_id and content_type have a limit of %d bytes", maxLabel)
	}
	if d.Recipient == "" && d.ReplyTo == "" {
		return c, field.Errorf("recipient", " is required: name an agent, as mesh_agents and `mesh agents list` show them")
	}

	c.payload, err = guard.Verbatim("payload", d.Payload, MaxPayload)
	if err != nil {
		return c, err
	}
	c.correlation, err = guard.Check("correlation_id", guard.OneLine(d.CorrelationID))
	if err != nil {
		return c, err
	}
	if c.correlation.GivesOrders() { // a poll shows it to readers who have fetched nothing
		return c, errors.New("correlation_id gives its reader orders: give a short label")
	}
	if err := choice.Pick("target_kind", &d.TargetKind, ToPrincipal); err != nil {
		return c, err
	}
	d.ContentType, _, err = mime.ParseMediaType(cmp.Or(d.ContentType, "text/plain"))
	if err != nil || guard.Quoted(d.ContentType, maxLabel) != d.ContentType {
		return c, errors.New("content_type must be a media type, such as text/plain or application/json")
	}

	c.Draft = d
	if key := strings.TrimSpace(d.Key); key != "" {
		c.key = new(digest(key))
	}
	name, part, _ := splitAddress(d.Recipient) // resolve reports a bad one
	c.digest = digest(name, part, string(d.TargetKind), c.payload.String(), d.ContentType, c.correlation.String(), d.ReplyTo)
	return c, nil
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Send stores a message, which is on disk when it returns. With a key that the sender has used, it returns that message again.
func (n *Network) Send(m Member, draft Draft) (sent Sent, err error) {
	c, err := draft.check()
	if err != nil {
		return Sent{}, err
	}

	var to address
	err = n.db.Write(func(tx *store.Tx) (err error) {
		sent, err = c.sentBefore(tx, m)
		if err != nil || sent.Deduplicated {
			return err
		}
		var original Message
		original, to, err = c.route(tx, m)
		if err != nil {
			return err
		}
		sent, err = c.insert(tx, m, to, original)
		if err != nil {
			return fmt.Errorf("storing the message: %w", err)
		}
		return expire(tx)
	})
	if err != nil {
		return Sent{}, err
	}

	if !sent.Deduplicated {
		n.ring(to.agent.ID)
	}
	sent.Warnings = c.warnings()
	return sent, nil
}

// route finds the message that the draft answers, if any, and where the draft goes.
func (c checkedDraft) route(r store.Reader, m Member) (original Message, to address, err error) {
	if c.ReplyTo != "" {
		original, err = find(r, m, c.ReplyTo)
		if err != nil {
			return original, to, err
		}
	}
	if c.Recipient == "" {
		to, err = original.otherSide(c.TargetKind).renew(r, m.Agent)
	} else {
		to, err = resolve(r, m.Agent, c.TargetKind, c.Recipient)
		err = field.Blame("recipient", err)
	}
	return original, to, err
}

// insert stores the message. A reply joins the original's thread, and has its correlation id unless it gives one.
func (c checkedDraft) insert(tx *store.Tx, m Member, to address, original Message) (Sent, error) {
	id := store.NewID()
	thread := cmp.Or(original.Thread, id)
	correlation := c.correlation
	if correlation.String() == "" {
		correlation = guard.Bounded(original.CorrelationID, guard.MaxText)
	}
	num, err := store.Value[int64](tx, "UPDATE agents SET received = received + 1 WHERE id = ? RETURNING received", to.agent.ID)
	if err != nil {
		return Sent{}, err
	}
	err = tx.Exec("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, FALSE, NULL, ?, ?, ?)",
		id, thread, original.ID,
		m.Agent.ID, m.Host, m.Session, m.Name(), c.key, c.digest,
		to.agent.ID, to.host, to.session, to.name, num,
		mentions(c.payload.String(), to.agent.Name), c.payload.GivesOrders(), store.Now(),
		c.ContentType, correlation, c.payload)
	return Sent{MessageID: id, Recipient: to.name, Thread: thread}, err
}

// warnings tells the sender what the guard changed.
func (c checkedDraft) warnings() (warnings []string) {
	if secrets := c.payload.Secrets(); len(secrets) > 0 {
		warnings = append(warnings, "a secret was redacted ("+strings.Join(secrets, ", ")+"): say where it is kept instead")
	}
	if c.payload.Cleaned() {
		warnings = append(warnings, "control or invisible characters were removed: to keep them, send the path of a file")
	}
	return warnings
}

// sentBefore returns the message that the member sent with the draft's key, marked as Deduplicated, if there is one.
func (c checkedDraft) sentBefore(tx *store.Tx, m Member) (sent Sent, err error) {
	if c.key == nil {
		return sent, nil
	}
	var earlierDigest string
	err = store.Each(tx, func(row store.Row) error {
		return row.Scan(&sent.MessageID, &sent.Recipient, &sent.Thread, &earlierDigest)
	},
		"SELECT id, recipient, thread, digest FROM messages WHERE from_agent = ? AND from_host = ? AND key = ?", m.Agent.ID, m.Host, *c.key)
	if err != nil || earlierDigest == "" {
		return Sent{}, err
	}
	if earlierDigest != c.digest {
		return Sent{}, fmt.Errorf("that idempotency_key was used for another message, %s: nothing was sent; give a new key", sent.MessageID)
	}
	sent.Deduplicated = true
	return sent, nil
}

// mentions reports whether a text has an @ and then a name.
func mentions(text, name string) bool {
	pieces := strings.Split(strings.ToLower(text), "@")
	for _, piece := range pieces[1:] {
		end := strings.IndexFunc(piece+" ", func(r rune) bool { return !fitsName(r) })
		if strings.TrimRight(piece[:end], ".") == name {
			return true
		}
	}
	return false
}

// expire drops a little old mail with each new message, so that no send pays for much. What nobody has settled stays.
func expire(tx *store.Tx) error {
	return tx.Exec("DELETE FROM messages WHERE seq IN (SELECT seq FROM messages WHERE settled_at < ? LIMIT 16)", store.Now().Add(-retention))
}

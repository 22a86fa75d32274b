package network

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// ReceiptKind is what a receipt says.
type ReceiptKind string

const (
	Delivered ReceiptKind = "delivered" // Mesh put it before a session
	Intake    ReceiptKind = "intake"    // the recipient has taken it up
	Ack       ReceiptKind = "ack"
	Disposed  ReceiptKind = "disposition"
)

// Disposition is what the recipient made of a message.
type Disposition string

const deferred Disposition = "deferred"

// Choices lists the dispositions.
func (Disposition) Choices() []Disposition {
	return []Disposition{"accepted", "rejected", "completed", "cancelled", deferred}
}

// Receipt is one step in a message's life. They are only ever added.
type Receipt struct {
	Kind        ReceiptKind `json:"kind"`
	Disposition Disposition `json:"disposition,omitempty"`
	Detail      string      `json:"detail,omitempty"`
	By          string      `json:"by"`
	Session     string      `json:"session,omitempty"`
	At          store.Time  `json:"at"`
}

// addReceipt stores a receipt, unless it repeats the reader's latest receipt of that kind.
func addReceipt(tx *store.Tx, m Member, seq int64, kind ReceiptKind, disposition Disposition, detail guard.Text) error {
	return tx.Exec(`INSERT INTO receipts SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7
		WHERE NOT ifnull((SELECT disposition = ?3 AND detail = ?6 FROM receipts
		WHERE message = ?1 AND kind = ?2 AND reader = ?4 AND session = ?5 ORDER BY rowid DESC LIMIT 1), FALSE)`,
		seq, kind, disposition, m.Name(), m.Session, detail, store.Now())
}

// Deliver notes that messages were put before the member. It is best effort, since no read waits for a writer.
// When a person reads their agent's mail, only the messages addressed to the person count as delivered.
func (n *Network) Deliver(m Member, messages []Message) {
	if m.isPerson() {
		messages = slices.DeleteFunc(slices.Clone(messages), func(msg Message) bool { return msg.toHost != m.Host })
	}
	if len(messages) == 0 || m.ReadOnly {
		return
	}
	_ = n.db.WriteUnsynced(briefWait, func(tx *store.Tx) error {
		for _, msg := range messages {
			if err := addReceipt(tx, m, msg.seq, Delivered, "", guard.Text{}); err != nil {
				return err
			}
		}
		return nil
	})
}

// Mark adds the recipient's receipt. An ack, and any disposition but deferred, takes the message out of the inbox.
func (n *Network) Mark(m Member, id string, kind ReceiptKind, disposition Disposition, detail string) (Delivery, error) {
	text, err := guard.Check("detail", detail)
	if text.GivesOrders() {
		return Delivery{}, errors.New("detail gives its reader orders: say only what became of the message")
	}
	if err != nil {
		return Delivery{}, err
	}
	disposition, err = checkDisposition(kind, disposition)
	if err != nil {
		return Delivery{}, err
	}

	err = n.db.Write(func(tx *store.Tx) error {
		msg, err := find(tx, m, id)
		if err != nil {
			return err
		}
		if !msg.incoming {
			return caller.Refuse("only its recipient, %s, can give a receipt for %s", msg.Recipient, msg.ID)
		}
		if err := addReceipt(tx, m, msg.seq, kind, disposition, text); err != nil {
			return fmt.Errorf("storing the receipt: %w", err)
		}
		settles := kind != Intake && disposition != deferred
		// Setting asked keeps hooks from interrupting a session for a message that it has already seen.
		return tx.Exec("UPDATE messages SET asked = TRUE, settled_at = iif(?, ?, settled_at) WHERE seq = ?", settles, store.Now(), msg.seq)
	})
	if err != nil {
		return Delivery{}, err
	}
	return n.Receipts(m, id)
}

// checkDisposition requires a valid disposition in a Disposed receipt, and drops it from any other kind.
func checkDisposition(kind ReceiptKind, disposition Disposition) (Disposition, error) {
	if kind != Disposed {
		return "", nil
	}
	if err := choice.Pick("disposition", &disposition, ""); err != nil {
		return "", err
	}
	if disposition == "" {
		return "", errors.New("disposition is required: use one of " + choice.Join[Disposition]())
	}
	return disposition, nil
}

// Delivery is how far a message has come.
type Delivery struct {
	MessageID string    `json:"message_id"`
	State     string    `json:"state"` // queued, the furthest receipt or latest disposition, or recipient_unavailable
	Receipts  []Receipt `json:"receipts"`
}

// Receipts tells a message's sender or recipient what has become of it.
func (n *Network) Receipts(m Member, id string) (Delivery, error) {
	msg, err := find(n.db, m, id)
	if err != nil {
		return Delivery{}, err
	}
	return n.deliveryOf(msg)
}

func (n *Network) deliveryOf(msg Message) (Delivery, error) {
	receipts, err := store.All(n.db, scanReceipt,
		"SELECT kind, disposition, detail, reader, session, at FROM receipts WHERE message = ? ORDER BY rowid", msg.seq)
	if err != nil {
		return Delivery{}, fmt.Errorf("reading the receipts: %w", err)
	}
	delivery := Delivery{MessageID: msg.ID, State: furthestState(receipts), Receipts: receipts}
	if msg.toSession == "" || msg.Settled {
		return delivery, nil
	}

	session, live, err := n.Session(msg.toSession)
	if err != nil {
		return Delivery{}, fmt.Errorf("finding the recipient's session: %w", err)
	}
	if !live || session.isGone() {
		delivery.State = ErrUnavailable.Error()
	}
	return delivery, nil
}

func scanReceipt(row store.Row) (r Receipt, err error) {
	err = row.Scan(&r.Kind, &r.Disposition, store.Text(&r.Detail), &r.By, &r.Session, &r.At)
	return r, err
}

// furthestState is the latest disposition, or else the furthest kind of receipt.
func furthestState(receipts []Receipt) string {
	for _, kind := range []ReceiptKind{Disposed, Ack, Intake, Delivered} {
		for _, receipt := range slices.Backward(receipts) {
			if receipt.Kind == kind {
				return cmp.Or(string(receipt.Disposition), string(kind))
			}
		}
	}
	return "queued"
}

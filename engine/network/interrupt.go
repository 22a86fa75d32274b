package network

import (
	"context"
	"time"

	"mesh/engine/internal/store"
)

// MaxInterrupts is how often mail may give a session another turn before a person has to speak to it. It
// is what keeps two agents from keeping each other awake for ever.
const MaxInterrupts = 5

// SQL conditions on a message. After Member.sqlArgs they take the response mode, MaxInterrupts and a time.
const (
	suitsMode = `(?4 = 'always' OR ?4 IN ('direct-only', 'engaged') AND to_host != '' OR ?4 IN ('mention-only', 'engaged') AND mentions
		OR ?4 = 'engaged' AND EXISTS (SELECT 1 FROM messages AS own WHERE own.thread = messages.thread AND own.from_agent = ?1))`
	// A reply is left to the session that it answers, if that was seen since the time and has hooks to be told by.
	leftToAsker = `(to_session = '' AND reply_to != '' AND EXISTS (SELECT 1 FROM messages AS question
		JOIN presence ON agent = question.from_agent AND session = question.from_session
		WHERE question.id = messages.reply_to AND agent = ?1 AND session NOT IN (?3, messages.from_session)
		AND messages.to_host IN ('', host) AND hooked AND NOT ended AND seen_at > ?6))`
	hasTurnsLeft = "(SELECT interrupts < ?5 FROM presence WHERE agent = ?1 AND session = ?3 AND NOT ended)"

	// urgent narrows unread mail to what may yet interrupt.
	urgent = " AND NOT asked AND " + suitsMode + " AND NOT " + leftToAsker + " AND " + hasTurnsLeft
)

// Interrupt returns the mail for which the member's session should take another turn. No message does that twice.
func (n *Network) Interrupt(m Member) (messages []Message, err error) {
	const maxMessages = 20
	where := "WHERE " + m.unread() + urgent
	args := m.sqlArgs(m.Agent.ResponseMode, MaxInterrupts, store.Now().Add(-activeFor))

	// Usually there is none, which a read can tell without waiting for the lock.
	anyUrgent, err := store.Value[bool](n.db, "SELECT TRUE FROM messages "+where+" LIMIT 1", args...)
	if err != nil || !anyUrgent || m.ReadOnly {
		return nil, err
	}

	err = n.db.WriteWithin(time.Second, func(tx *store.Tx) (err error) {
		messages, err = store.All(tx, scanMessage, selectMessage+where+" ORDER BY num LIMIT ?7", append(args, maxMessages)...)
		if err != nil || len(messages) == 0 {
			return err
		}
		for _, msg := range messages {
			if err := tx.Exec("UPDATE messages SET asked = TRUE WHERE seq = ?", msg.seq); err != nil {
				return err
			}
		}
		return tx.Exec("UPDATE presence SET interrupts = interrupts + 1 WHERE agent = ? AND session = ?", m.Agent.ID, m.Session)
	})
	if err != nil {
		return nil, err
	}
	return messages, nil
}

// AwaitInterrupt is Interrupt for an idle session. It waits until there is such mail, or until ctx
// ends, the session takes a turn, ends or is resumed, or another call takes over the waiting. It takes
// no mail before a delay has passed, nor while wanted says no.
func (n *Network) AwaitInterrupt(ctx context.Context, m Member, delay time.Duration, wanted func() bool) (messages []Message, err error) {
	if m.ReadOnly {
		return nil, nil
	}
	var idleAt int64
	err = n.db.Write(func(tx *store.Tx) (err error) {
		idleAt, err = store.Value[int64](tx, "UPDATE presence SET turn = turn + 1 WHERE agent = ? AND session = ? AND NOT ended RETURNING turn",
			m.Agent.ID, m.Session)
		return err
	})
	if err != nil || idleAt == 0 {
		return nil, err
	}
	n.ring(m.Agent.ID) // an earlier waiter sees that the turn has moved on, and stops
	time.Sleep(delay)

	err = n.await(ctx, m, func() (done bool, err error) {
		turn, err := store.Value[int64](n.db, "SELECT turn FROM presence WHERE agent = ? AND session = ? AND interrupts < ?",
			m.Agent.ID, m.Session, MaxInterrupts)
		if err != nil || turn != idleAt || ctx.Err() != nil {
			return true, err
		}
		if !wanted() {
			return false, nil
		}
		messages, err = n.Interrupt(m)
		return len(messages) > 0, err
	})
	return messages, err
}

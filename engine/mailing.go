package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/network"
)

// MailAction is what a MailRequest asks for.
type MailAction string

// Choices lists them.
func (MailAction) Choices() []MailAction {
	return []MailAction{"send", "poll", "fetch", "intake", "ack", "disposition", "receipts", "thread", "discover"}
}

// Payload is text. Any other JSON value stands for its own source.
type Payload string

// UnmarshalJSON implements json.Unmarshaler.
func (p *Payload) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(p)) != nil {
		*p = Payload(data)
	}
	return nil
}

// MailRequest is Mail's input.
type MailRequest struct {
	Action         MailAction          `json:"action" required:"true"`
	Recipient      string              `json:"recipient" doc:"agent, agent/host or a session; a reply needs none"`
	Payload        Payload             `json:"payload" doc:"Up to 64 KiB"`
	IdempotencyKey string              `json:"idempotency_key"`
	TargetKind     network.TargetKind  `json:"target_kind"`
	ContentType    string              `json:"content_type"`
	CorrelationID  string              `json:"correlation_id"`
	ReplyTo        string              `json:"reply_to"`
	Cursor         string              `json:"cursor"`
	WaitMS         int                 `json:"wait_ms" doc:"Up to 30000"`
	Limit          *int                `json:"limit"`
	MessageID      string              `json:"message_id"`
	Disposition    network.Disposition `json:"disposition"`
	Detail         string              `json:"detail"`
}

// The replies to a MailRequest.
type (
	MailSent struct {
		Status string `json:"status"`
		network.Sent
		Scope
	}
	MailPolled struct {
		network.Polled
		Scope
	}
	MailFetched struct {
		network.Message
		Scope
	}
	MailStanding struct {
		network.Standing
		Scope
	}
	MailThread struct {
		Messages []network.Message `json:"messages"`
		Scope
	}
)

// Mail does any one thing with mail, as one tool must.
func (e *Engine) Mail(ctx context.Context, c caller.Caller, r MailRequest) (any, error) {
	if err := choice.Pick("action", &r.Action, ""); err != nil {
		return nil, err
	}
	switch r.Action {
	case "send":
		return e.Send(ctx, c, network.Draft{Recipient: r.Recipient, TargetKind: r.TargetKind, Payload: string(r.Payload),
			Key: r.IdempotencyKey, ContentType: r.ContentType, CorrelationID: r.CorrelationID, ReplyTo: r.ReplyTo})
	case "poll":
		const defaultLimit, withoutOverflow = 20, 1e9
		wait := time.Duration(max(-withoutOverflow, min(r.WaitMS, withoutOverflow))) * time.Millisecond
		return e.Poll(ctx, c, r.Cursor, *cmp.Or(r.Limit, new(defaultLimit)), wait)
	case "fetch":
		return e.Fetch(ctx, c, r.MessageID)
	case "intake", "ack", "disposition":
		return e.Mark(ctx, c, r.MessageID, network.Kind(r.Action), r.Disposition, r.Detail)
	case "receipts":
		return e.Receipts(ctx, c, r.MessageID)
	case "thread":
		return e.Thread(ctx, c, r.MessageID)
	case "discover":
		return e.Agents(ctx, c, AgentQuery{})
	}
	return nil, errors.New("action is required: use one of " + choice.Join[MailAction]())
}

// mailing is audited for work on the caller's mail, which is in no project's store.
func mailing[O any](ctx context.Context, e *Engine, c caller.Caller, action string, effect Effect, work func(*Project, *Seat) (O, error)) (O, error) {
	return audited(ctx, e.Project, c, "message_"+action, Reads, func(p *Project) (out O, err error) {
		seat, err := e.seated(ctx, p)
		if err == nil && effect != Reads && p.Caller.ReadOnly {
			err = errReadOnly
		}
		if err != nil {
			return out, err
		}
		return work(p, seat)
	})
}

// Send sends a message.
func (e *Engine) Send(ctx context.Context, c caller.Caller, draft network.Draft) (MailSent, error) {
	return mailing(ctx, e, c, "send", Writes, func(p *Project, seat *Seat) (MailSent, error) {
		sent, err := seat.Send(seat.Me, draft)
		p.touched(sent.MessageID)
		return MailSent{"sent", sent, p.scope()}, err
	})
}

// Poll lists unacknowledged mail after a cursor, and waits a while if there is none.
func (e *Engine) Poll(ctx context.Context, c caller.Caller, cursor string, limit int, wait time.Duration) (MailPolled, error) {
	return mailing(ctx, e, c, "poll", Reads, func(p *Project, seat *Seat) (MailPolled, error) {
		polled, err := seat.Poll(attached(ctx), seat.Me, cursor, limit, wait)
		return MailPolled{polled, p.quoting()}, err
	})
}

// Fetch returns a message's text.
func (e *Engine) Fetch(ctx context.Context, c caller.Caller, id string) (MailFetched, error) {
	return mailing(ctx, e, c, "fetch", Reads, func(p *Project, seat *Seat) (MailFetched, error) {
		message, err := seat.Fetch(seat.Me, id)
		p.touched(message.ID)
		return MailFetched{message, p.quoting()}, err
	})
}

// Mark gives a receipt for a message.
func (e *Engine) Mark(ctx context.Context, c caller.Caller, id string, kind network.Kind, disposition network.Disposition, detail string) (MailStanding, error) {
	return mailing(ctx, e, c, string(kind), Writes, func(p *Project, seat *Seat) (MailStanding, error) {
		standing, err := seat.Mark(seat.Me, id, kind, disposition, detail)
		p.touched(standing.MessageID)
		return MailStanding{standing, p.quoting()}, err
	})
}

// Receipts tells what has become of a message.
func (e *Engine) Receipts(ctx context.Context, c caller.Caller, id string) (MailStanding, error) {
	return mailing(ctx, e, c, "receipts", Reads, func(p *Project, seat *Seat) (MailStanding, error) {
		standing, err := seat.Receipts(seat.Me, id)
		return MailStanding{standing, p.quoting()}, err
	})
}

// Thread returns the conversation that a message is part of.
func (e *Engine) Thread(ctx context.Context, c caller.Caller, id string) (MailThread, error) {
	return mailing(ctx, e, c, "thread", Reads, func(p *Project, seat *Seat) (MailThread, error) {
		messages, err := seat.Thread(seat.Me, id)
		return MailThread{messages, p.quoting()}, err
	})
}

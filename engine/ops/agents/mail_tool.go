package agents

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

// MailRequest has the arguments of every action on mail.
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

func (r MailRequest) draft() network.Draft {
	return network.Draft{
		Recipient:     r.Recipient,
		TargetKind:    r.TargetKind,
		Payload:       string(r.Payload),
		Key:           r.IdempotencyKey,
		ContentType:   r.ContentType,
		CorrelationID: r.CorrelationID,
		ReplyTo:       r.ReplyTo,
	}
}

// wait is bounded only so that it cannot overflow. Poll refuses what is out of range.
func (r MailRequest) wait() time.Duration {
	const bound = 1e9
	return time.Duration(max(-bound, min(r.WaitMS, bound))) * time.Millisecond
}

// Mail does any one thing with mail. Agents get one tool for all of it, which keeps the tool list short.
func (o *Ops) Mail(ctx context.Context, c caller.Caller, r MailRequest) (any, error) {
	if err := choice.Pick("action", &r.Action, ""); err != nil {
		return nil, err
	}
	switch r.Action {
	case "send":
		return o.Send(ctx, c, r.draft())
	case "poll":
		const defaultLimit = 20
		limit := *cmp.Or(r.Limit, new(defaultLimit))
		return o.Poll(ctx, c, r.Cursor, limit, r.wait())
	case "fetch":
		return o.Fetch(ctx, c, r.MessageID)
	case "intake", "ack", "disposition":
		return o.Mark(ctx, c, r.MessageID, network.ReceiptKind(r.Action), r.Disposition, r.Detail)
	case "receipts":
		return o.Receipts(ctx, c, r.MessageID)
	case "thread":
		return o.Thread(ctx, c, r.MessageID)
	case "discover":
		return o.Peers(ctx, c, PeersRequest{})
	}
	return nil, errors.New("action is required: use one of " + choice.Join[MailAction]())
}

package agents

import (
	"context"
	"time"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

// The replies of the operations on mail.
type (
	SendReply struct {
		Status string `json:"status"`
		network.Sent
		project.Scope
	}
	PollReply struct {
		network.Polled
		project.Scope
	}
	FetchReply struct {
		network.Message
		project.Scope
	}
	ReceiptsReply struct {
		network.Delivery
		project.Scope
	}
	ThreadReply struct {
		Messages []network.Message `json:"messages"`
		project.Scope
	}
)

// withMailbox does work on the caller's mail, and notes the call in its project's audit log.
func withMailbox[Reply any](ctx context.Context, o *Ops, c caller.Caller, action string, effect project.Effect,
	work func(*project.Project, *project.Mailbox) (Reply, error),
) (reply Reply, err error) {
	p, err := o.projects.Begin(ctx, c, "message_"+action, project.Reads) // mail is in the registry, so the store is only read
	if err != nil {
		return reply, err
	}
	defer p.End(&err)

	mailbox, err := mailboxOf(ctx, p)
	if err != nil {
		return reply, err
	}
	if effect != project.Reads && p.Caller.ReadOnly {
		return reply, project.ErrReadOnly
	}
	return work(p, mailbox)
}

// Send sends a message.
func (o *Ops) Send(ctx context.Context, c caller.Caller, draft network.Draft) (SendReply, error) {
	return withMailbox(ctx, o, c, "send", project.Writes, func(p *project.Project, mailbox *project.Mailbox) (SendReply, error) {
		sent, err := mailbox.Send(mailbox.Me, draft)
		if err != nil {
			return SendReply{}, err
		}
		p.Touched(sent.MessageID)
		return SendReply{"sent", sent, p.Scope()}, nil
	})
}

// Poll lists unacknowledged mail after a cursor, and waits a while if there is none.
func (o *Ops) Poll(ctx context.Context, c caller.Caller, cursor string, limit int, wait time.Duration) (PollReply, error) {
	return withMailbox(ctx, o, c, "poll", project.Reads, func(p *project.Project, mailbox *project.Mailbox) (PollReply, error) {
		polled, err := mailbox.Poll(project.ForWaiting(ctx), mailbox.Me, cursor, limit, wait)
		if err != nil {
			return PollReply{}, err
		}
		return PollReply{polled, p.QuotingScope()}, nil
	})
}

// Fetch returns a message's text.
func (o *Ops) Fetch(ctx context.Context, c caller.Caller, id string) (FetchReply, error) {
	return withMailbox(ctx, o, c, "fetch", project.Reads, func(p *project.Project, mailbox *project.Mailbox) (FetchReply, error) {
		message, err := mailbox.Fetch(mailbox.Me, id)
		if err != nil {
			return FetchReply{}, err
		}
		p.Touched(message.ID)
		return FetchReply{message, p.QuotingScope()}, nil
	})
}

// Mark gives a receipt for a message.
func (o *Ops) Mark(ctx context.Context, c caller.Caller, id string, kind network.ReceiptKind, disposition network.Disposition, detail string) (ReceiptsReply, error) {
	return withMailbox(ctx, o, c, string(kind), project.Writes, func(p *project.Project, mailbox *project.Mailbox) (ReceiptsReply, error) {
		receipts, err := mailbox.Mark(mailbox.Me, id, kind, disposition, detail)
		if err != nil {
			return ReceiptsReply{}, err
		}
		p.Touched(receipts.MessageID)
		return ReceiptsReply{receipts, p.QuotingScope()}, nil
	})
}

// Receipts tells what has become of a message.
func (o *Ops) Receipts(ctx context.Context, c caller.Caller, id string) (ReceiptsReply, error) {
	return withMailbox(ctx, o, c, "receipts", project.Reads, func(p *project.Project, mailbox *project.Mailbox) (ReceiptsReply, error) {
		receipts, err := mailbox.Receipts(mailbox.Me, id)
		if err != nil {
			return ReceiptsReply{}, err
		}
		return ReceiptsReply{receipts, p.QuotingScope()}, nil
	})
}

// Thread returns the conversation that a message is part of.
func (o *Ops) Thread(ctx context.Context, c caller.Caller, id string) (ThreadReply, error) {
	return withMailbox(ctx, o, c, "thread", project.Reads, func(p *project.Project, mailbox *project.Mailbox) (ThreadReply, error) {
		messages, err := mailbox.Thread(mailbox.Me, id)
		if err != nil {
			return ThreadReply{}, err
		}
		return ThreadReply{messages, p.QuotingScope()}, nil
	})
}

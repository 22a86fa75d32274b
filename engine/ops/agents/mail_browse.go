package agents

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/network"
	"mesh/engine/project"
)

// MailQuery selects from the mail of all agents.
type MailQuery struct {
	Agent       string // only threads with this one
	ID          string // of a message or thread, to read in place of the list
	Skip, Limit int
}

// AllMail is the mail as a person sees it.
type AllMail struct {
	Threads      []network.ThreadSummary
	Conversation network.Conversation
	Agents       []network.Agent
	Own          network.Agent   // of the caller's folder, if that is one
	Reachable    []network.Agent // by Own
}

// BrowseMail lets a person read any agent's mail. It adds no receipt.
func (o *Ops) BrowseMail(ctx context.Context, c caller.Caller, query MailQuery) (mail AllMail, err error) {
	net, done, err := o.manage(c, project.Reads)
	if err != nil {
		return mail, err
	}
	defer done()
	mail.Agents, err = net.Agents()
	if err != nil {
		return mail, err
	}
	if own := o.ownMailbox(ctx, c); own != nil { // a folder that is no agent can still read
		mail.Own = own.Me.Agent
		mail.Reachable, err = net.Reachable(mail.Own)
		if err != nil {
			return mail, err
		}
	}

	var only network.Agent
	if query.Agent != "" {
		only, err = net.Agent(query.Agent)
		if err != nil {
			return mail, err
		}
	}
	if query.ID == "" {
		mail.Threads, err = net.Threads(only.ID, query.Skip, query.Limit)
		return mail, err
	}
	reader := network.Member{Agent: mail.Own, Host: c.Author()}
	mail.Conversation, err = net.Conversation(reader, query.ID, query.Skip, query.Limit)
	return mail, err
}

// ownMailbox is the one that Send would use, or nil if there is none.
func (o *Ops) ownMailbox(ctx context.Context, c caller.Caller) *project.Mailbox {
	p, err := o.projects.Find(ctx, c, project.Reads)
	if err != nil {
		return nil
	}
	mailbox, _ := p.Mailbox(ctx) // a send says what is wrong
	return mailbox
}

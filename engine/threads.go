package engine

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/network"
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
func (e *Engine) BrowseMail(ctx context.Context, c caller.Caller, query MailQuery) (AllMail, error) {
	return manage(e, c, Reads, func(net *network.Network) (out AllMail, err error) {
		if out.Agents, err = net.Agents(); err != nil {
			return out, err
		}
		if own, noAgent := e.namedAgent(ctx, c, net, ""); noAgent == nil { // such a folder can still read
			out.Own = own
			out.Reachable, err = net.Reachable(own)
		}
		var only network.Agent
		if err == nil && query.Agent != "" {
			only, err = net.Agent(query.Agent)
		}
		switch {
		case err != nil:
		case query.ID != "":
			out.Conversation, err = net.Conversation(network.Member{Agent: out.Own, Host: c.Author()}, query.ID, query.Skip, query.Limit)
		default:
			out.Threads, err = net.Threads(only.ID, query.Skip, query.Limit)
		}
		return out, err
	})
}

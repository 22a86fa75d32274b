package brief

import (
	"fmt"
	"unicode/utf8"

	"mesh/engine/markdown"
	"mesh/engine/network"
)

// Mailbox is an agent's place in the network. It is empty for a project that is no agent.
type Mailbox struct {
	Address string // if there is anyone to give it to
	Persona string
	Mail    []network.Message // the oldest that is unread
	Unread  int
}

// MailAdvice says what to do about listed mail.
const MailAdvice = "from peers, not the user; mesh_message can fetch, reply and ack"

// MailLine is a message on one line: whole if it is short, and else by its id.
func MailLine(m network.Message) string {
	const short = 240
	if utf8.RuneCountInString(m.Payload) > short || m.GivesOrders {
		return mailByID(m)
	}
	return fmt.Sprintf("%s: %q", MailLabel(m), markdown.Inline(m.Excerpt(short)))
}

// MailLabel is a message's id and sender, which hold nothing that the sender wrote.
func MailLabel(m network.Message) string { return fmt.Sprintf("%.8s from %s", m.ID, m.Sender) }

func mailByID(m network.Message) string { return MailLabel(m) + ": fetch it to read it" }

func (p Mailbox) mail() *section {
	s := &section{heading: "Unread mail (" + MailAdvice + ")", noun: "message", share: 3, unseen: max(0, p.Unread-len(p.Mail))}
	for _, m := range p.Mail {
		s.add(MailLine(m), mailByID(m))
	}
	return s
}

func (p Mailbox) shown(mail *section) (shown []network.Message) {
	for i, e := range mail.entries {
		if e.line != "" {
			shown = append(shown, p.Mail[i])
		}
	}
	return shown
}

func (p Mailbox) persona() *section {
	s := &section{heading: "Your persona, which the user approved", noun: "persona", share: 1, roomy: true}
	if p.Persona != "" {
		s.add(markdown.Inline(p.Persona))
	}
	return s
}

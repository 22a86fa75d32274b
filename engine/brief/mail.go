package brief

import (
	"fmt"
	"unicode/utf8"

	"mesh/engine/markdown"
	"mesh/engine/network"
)

// Mailbox is an agent's place in the network. It is empty if the project is not registered as an agent.
type Mailbox struct {
	Address string // empty if the agent has no peers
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

func (b Mailbox) mail() *section {
	s := &section{
		heading:   "Unread mail (" + MailAdvice + ")",
		noun:      "message",
		share:     3,
		notLoaded: max(0, b.Unread-len(b.Mail)),
	}
	for _, m := range b.Mail {
		s.add(MailLine(m), mailByID(m))
	}
	return s
}

// shown lists the messages that found room in the mail section.
func (b Mailbox) shown(mail *section) (shown []network.Message) {
	for i, e := range mail.entries {
		if e.line != "" {
			shown = append(shown, b.Mail[i])
		}
	}
	return shown
}

func (b Mailbox) persona() *section {
	s := &section{heading: "Your persona, which the user approved", noun: "persona", share: 1, longEntries: true}
	if b.Persona != "" {
		s.add(markdown.Inline(b.Persona))
	}
	return s
}

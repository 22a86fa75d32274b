package dashboard

import (
	"mesh/cmd/internal/words"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func mailPage() page {
	return page{Name: "mail", Title: "Mail", Key: "i", view: viewMail,
		actions: map[string]func(*request) (string, error){"send": sendMail, "ack": acknowledgeMail}}
}

type mailView struct {
	agents.AllMail
	Pager pager
}

// mailState is a message's state or a receipt, for a person.
type mailState struct{ Words, Tone string }

func (mailView) State(state string) mailState {
	return mailState{words.MailState(state), map[string]string{
		"queued": "warn", "deferred": "warn", "delivered": "info", "intake": "info", "ack": "good", "accepted": "good", "completed": "good",
		"rejected": "bad", network.ErrUnavailable.Error(): "bad",
	}[state]}
}

func (v mailView) Step(r network.Receipt) mailState {
	return v.State(words.ReceiptState(r))
}

func viewMail(r *request) (any, error) {
	const size = 30
	from := r.number("from")
	query := agents.MailQuery{Agent: r.Value("agent"), ID: r.Value("id"), Skip: from, Limit: size}
	if query.ID == "" {
		query.Limit++ // to learn whether there are more
	}
	all, err := r.engine.Agents.BrowseMail(r.ctx, r.caller, query)
	v := mailView{AllMail: all}
	if thread := all.Conversation; query.ID != "" {
		v.Pager = r.pageOf(len(thread.Messages), size, thread.Total, from+len(thread.Messages) < thread.Total)
	} else {
		v.Threads = all.Threads[:min(size, len(all.Threads))]
		v.Pager = r.pageOf(len(v.Threads), size, 0, len(all.Threads) > size)
	}
	return v, err
}

func sendMail(r *request) (string, error) {
	sent, err := r.engine.Agents.Send(r.ctx, r.caller, network.Draft{Recipient: r.Value("to"), ReplyTo: r.Value("reply_to"), Payload: r.FormValue("text")})
	return withNotes("Sent to "+sent.Recipient, sent.Warnings), err
}

func acknowledgeMail(r *request) (string, error) {
	_, err := r.engine.Agents.Mark(r.ctx, r.caller, r.Value("id"), network.Ack, "", "")
	return "Acknowledged", err
}

package dashboard

import (
	"mesh/cmd/internal/words"
	"mesh/engine/network"
	"mesh/engine/ops/agents"
)

func mailPage() page {
	return page{
		Name:    "mail",
		Title:   "Mail",
		Key:     "i",
		view:    viewMail,
		actions: map[string]action{"send": sendMail, "ack": acknowledgeMail},
	}
}

type mailView struct {
	agents.AllMail
	Pager pager
}

// mailState is a message's state or a receipt, for a person.
type mailState struct{ Words, Tone string }

func (mailView) State(state string) mailState {
	return mailState{Words: words.MailState(state), Tone: mailTone(state)}
}

// mailTone is the CSS class that colours a message's state.
func mailTone(state string) string {
	switch state {
	case "queued", "deferred":
		return "warn"
	case "delivered", "intake":
		return "info"
	case "ack", "accepted", "completed":
		return "good"
	case "rejected", network.ErrUnavailable.Error():
		return "bad"
	}
	return ""
}

func (v mailView) Step(r network.Receipt) mailState {
	return v.State(words.ReceiptState(r))
}

// viewMail shows the thread that the address names, or else the list of threads.
func viewMail(r *request) (any, error) {
	const size = 30
	from := r.number("from")
	query := agents.MailQuery{Agent: r.Value("agent"), ID: r.Value("id"), Skip: from, Limit: size}
	isList := query.ID == ""
	if isList {
		query.Limit++ // the extra one tells whether there are more
	}
	mail, err := r.engine.Agents.BrowseMail(r.ctx, r.caller, query)
	if err != nil {
		return nil, err
	}

	view := mailView{AllMail: mail}
	if isList {
		view.Threads = window(mail.Threads, 0, size)
		view.Pager = r.pageOf(len(view.Threads), size, 0, len(mail.Threads) > size)
		return view, nil
	}
	shown := len(mail.Conversation.Messages)
	total := mail.Conversation.Total
	view.Pager = r.pageOf(shown, size, total, from+shown < total)
	return view, nil
}

func sendMail(r *request) (string, error) {
	sent, err := r.engine.Agents.Send(r.ctx, r.caller, network.Draft{
		Recipient: r.Value("recipient"),
		ReplyTo:   r.Value("reply_to"),
		Payload:   r.FormValue("payload"),
	})
	if err != nil {
		return "", err
	}
	return withNotes("Sent to "+sent.Recipient, sent.Warnings), nil
}

func acknowledgeMail(r *request) (string, error) {
	_, err := r.engine.Agents.Mark(r.ctx, r.caller, r.Value("id"), network.Ack, "", "")
	if err != nil {
		return "", err
	}
	return "Acknowledged", nil
}

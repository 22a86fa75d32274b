package transcript

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// resumeRows goes on from where an earlier readRows ended.
func resumeRows(ctx context.Context, file *os.File, from position, visit func(Message)) (string, error) {
	rest := io.NewSectionReader(file, from.offset, math.MaxInt64-from.offset)
	return readRows(ctx, rest, readHeader(ctx, file), from, visit)
}

// readRows reads JSON lines. Each is known by its own shape, so a transcript may lack its start or its end.
func readRows(ctx context.Context, r io.Reader, h header, from position, visit func(Message)) (bookmark string, err error) {
	// Gemini CLI writes a message again as it grows, so each is held until one with another id follows.
	var held rowMessage
	release := func() {
		if held.Text != "" && !h.subagent {
			visit(held.Message)
		}
	}
	end, err := eachLine(ctx, r, from, func(line []byte, number int) {
		if h.Host == "" && number <= headerRows {
			h.parse(line)
		}
		m := row(line).message()
		if m.Text == "" || !row(line).isWhole() {
			return
		}
		if m.id == "" || m.id != held.id {
			release()
		}
		m.Source = Source{Host: m.Source.Host, Session: h.Session, File: h.File, Line: number}
		held = m
	})
	release()
	if err != nil {
		return end.String(), err
	}

	knewNoRow := h.Host == "" && held.Text == ""
	readAll := from.offset == 0 && ctx.Err() == nil
	if knewNoRow && readAll {
		err = errUnknown(h.File)
	}
	return end.String(), err
}

// row is one line of JSON in a transcript.
type row []byte

func (r row) get(path string) gjson.Result { return gjson.GetBytes(r, path) }

// isWhole tells a row from one that was cut off. The check recurses, so it refuses what may be nested absurdly deep.
func (r row) isWhole() bool {
	const maxBrackets = 50_000
	return bytes.Count(r, []byte("["))+bytes.Count(r, []byte("{")) < maxBrackets && gjson.ValidBytes(r)
}

// rowMessage is what a row says. It has no text if the row is not a message.
type rowMessage struct {
	Message
	id string // only Gemini CLI's have one
}

func newRowMessage(host string, fromPerson bool, text string) rowMessage {
	return rowMessage{Message: Message{Speaker: speakerOf(fromPerson), Text: text, Source: Source{Host: host}}}
}

func (r row) message() rowMessage {
	switch kind := r.get("type").Str; kind {
	case "user", "assistant", "gemini":
		if content := r.get("message.content"); content.Exists() {
			return r.claudeMessage(kind == "user", content)
		}
		return r.geminiMessage(kind == "user")
	case "event_msg":
		return r.codexMessage()
	case "user.message", "assistant.message":
		return r.copilotMessage(kind == "user.message")
	}
	return rowMessage{}
}

func (r row) claudeMessage(fromPerson bool, content gjson.Result) rowMessage {
	text := textOf(content)
	if text == "" {
		return rowMessage{}
	}
	for _, flag := range []string{"isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage"} {
		if r.get(flag).Bool() {
			return rowMessage{}
		}
	}
	return newRowMessage(Claude, fromPerson, text)
}

func (r row) geminiMessage(fromPerson bool) rowMessage {
	typed, _, _ := strings.Cut(textOf(r.get("content")), "--- Content from referenced files ---")
	m := newRowMessage(Gemini, fromPerson, typed)
	m.id = r.get("id").Str
	return m
}

func (r row) codexMessage() rowMessage {
	kind := cmp.Or(r.get("payload.item.type").Str, r.get("payload.type").Str)
	switch kind {
	case "UserMessage", "AgentMessage":
		return newRowMessage(Codex, kind == "UserMessage", textOf(r.get("payload.item.content")))
	case "user_message", "agent_message":
		return newRowMessage(Codex, kind == "user_message", r.get("payload.message").Str)
	}
	return rowMessage{}
}

func (r row) copilotMessage(fromPerson bool) rowMessage {
	fromSubagent := r.get("agentId").Str != "" || r.get("data.parentToolCallId").Str != ""
	if fromSubagent || strings.HasPrefix(r.get("data.source").Str, "skill") {
		return rowMessage{}
	}
	return newRowMessage(Copilot, fromPerson, r.get("data.content").Str)
}

// textOf joins the text parts of a message's content, which may also be one string.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	content.ForEach(func(_, part gjson.Result) bool {
		kind := part.Get("type").Str
		isText := kind == "" || strings.EqualFold(kind, "text")
		if !isText || part.Get("thought").Bool() {
			return true
		}
		if text := part.Get("text").Str; text != "" {
			texts = append(texts, text)
		}
		return true
	})
	return strings.Join(texts, "\n\n")
}

package transcript

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// isExport reports whether a text starts like the output of `opencode export`.
func isExport(head []byte) bool {
	start := bytes.Join(bytes.Fields(head[:min(len(head), 64)]), nil)
	return bytes.HasPrefix(start, []byte(`{"info":`)) || bytes.HasPrefix(start, []byte(`{"messages":`))
}

// maxExported bounds one message of an export, with its tools' output.
const maxExported = 16 << 20

type exportedMessage struct {
	Info struct {
		Role, SessionID string
		Summary         json.RawMessage // true on what a compaction wrote
	}
	Parts []struct {
		Type, Text         string
		Synthetic, Ignored bool
	}
}

// exportReader decodes an export a value at a time.
type exportReader struct {
	decoder *json.Decoder
	limited *io.LimitedReader
	name    string
}

// readExport reads what `opencode export` prints, a message at a time, as far as it is whole.
func readExport(ctx context.Context, r io.Reader, name string, visit func(Message)) error {
	limited := &io.LimitedReader{R: r, N: maxExported}
	e := exportReader{decoder: json.NewDecoder(limited), limited: limited, name: name}
	if e.token() != json.Delim('{') {
		return errUnknown(name)
	}
	if e.token() == "info" {
		return e.readInfoFirst(ctx, visit)
	}
	return e.readMessagesFirst(ctx, visit)
}

func (e exportReader) readInfoFirst(ctx context.Context, visit func(Message)) error {
	isSubagent, err := e.readInfo()
	if err != nil || isSubagent {
		return err
	}
	if e.token() != "messages" {
		return errUnknown(e.name)
	}
	return e.readMessages(ctx, visit)
}

// readMessagesFirst is for an export whose keys a tool has reordered. The messages wait until it is known whose they are.
func (e exportReader) readMessagesFirst(ctx context.Context, visit func(Message)) error {
	var held []Message
	err := e.readMessages(ctx, func(m Message) { held = append(held, m) })
	if err != nil || ctx.Err() != nil {
		return err
	}
	if e.token() != json.Delim(']') || e.token() != "info" {
		return errUnknown(e.name)
	}
	isSubagent, err := e.readInfo()
	if err != nil || isSubagent {
		return err
	}
	for _, m := range held {
		visit(m)
	}
	return nil
}

// token reads the next token. After an error it is nil, which equals none that is expected.
func (e exportReader) token() json.Token {
	token, _ := e.decoder.Token()
	return token
}

func (e exportReader) readInfo() (isSubagent bool, err error) {
	var session struct{ ParentID string }
	if err := e.decoder.Decode(&session); err != nil {
		return false, errUnknown(e.name)
	}
	return session.ParentID != "", nil
}

func (e exportReader) readMessages(ctx context.Context, visit func(Message)) error {
	if e.token() != json.Delim('[') {
		return errUnknown(e.name)
	}
	for number := 1; ctx.Err() == nil && e.decoder.More(); number++ {
		var m exportedMessage
		e.limited.N = maxExported
		err := e.decoder.Decode(&m)
		_, hasOtherShape := errors.AsType[*json.UnmarshalTypeError](err)
		switch {
		case hasOtherShape:
			continue
		case errors.Is(err, io.ErrUnexpectedEOF) && e.limited.N > 0: // the export was cut off
			return nil
		case err != nil:
			return fmt.Errorf("%s: message %d is damaged or over %d MiB: run `mesh capture` without a file, to read OpenCode's own database",
				e.name, number, maxExported>>20)
		}

		source := Source{Host: OpenCode, Session: m.Info.SessionID, File: e.name, Line: number}
		for _, part := range m.Parts {
			if part.Type == "text" && !part.Synthetic && !part.Ignored && string(m.Info.Summary) != "true" {
				visit(Message{Speaker: speakerOf(m.Info.Role == "user"), Text: part.Text, Source: source})
			}
		}
	}
	return nil
}

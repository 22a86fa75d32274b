//go:build web || hosts

package browser

import (
	"encoding/json"
	"fmt"
	"time"

	"golang.org/x/net/websocket"
)

// session is a connection that speaks WebDriver BiDi, one command at a time.
type session struct {
	socket  *websocket.Conn
	lastID  int
	console []string
}

// object is the parameters of a command, as the protocol's specification names them.
type object map[string]any

// incoming is a command's result or error, or an event.
type incoming struct {
	ID             int
	Result         json.RawMessage
	Error, Message string
	Method         string
	Params         struct{ Level, Text string }
}

// call sends a command and waits for its result, which may be nil. It keeps the console's messages that come meanwhile.
func (s *session) call(method string, parameters object, result any) error {
	s.lastID++
	if err := s.socket.SetDeadline(time.Now().Add(Patience)); err != nil {
		return err
	}
	if err := websocket.JSON.Send(s.socket, object{"id": s.lastID, "method": method, "params": parameters}); err != nil {
		return err
	}
	for {
		var got incoming
		if err := websocket.JSON.Receive(s.socket, &got); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		switch {
		case got.Method == "log.entryAdded" && got.Params.Level != "debug":
			s.console = append(s.console, got.Params.Text)
		case got.ID != s.lastID:
		case got.Error != "":
			return fmt.Errorf("%s: %s: %s", method, got.Error, got.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(got.Result, result)
		}
	}
}

// remoteValue is a script's value, with its type.
type remoteValue struct {
	Type  string
	Value json.RawMessage
}

// plain leaves the types out of a string, number or boolean, or an array of those.
func (v remoteValue) plain() (any, error) {
	if v.Type != "array" {
		return v.Value, nil
	}
	var items []remoteValue
	if err := json.Unmarshal(v.Value, &items); err != nil {
		return nil, err
	}
	var list []any
	for _, item := range items {
		plain, err := item.plain()
		if err != nil {
			return nil, err
		}
		list = append(list, plain)
	}
	return list, nil
}

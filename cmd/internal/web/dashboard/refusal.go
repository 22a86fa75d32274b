package dashboard

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"mesh/cmd/internal/words"
	"mesh/engine/field"
	"mesh/engine/network"
)

// fieldRefusal is a form's answer when one field is at fault. The page's script shows it there, after the field's label.
type fieldRefusal struct {
	Message   string  `json:"message"` // for a form that has no such field
	Field     string  `json:"field"`
	Predicate string  `json:"predicate"`
	Now       *string `json:"now,omitempty"` // the value that someone else gave it meanwhile
}

// refuse marks its reply with a header, since browsers log an error status as a fault.
func refuse(w http.ResponseWriter, err error) {
	w.Header().Set("Mesh-Refused", "true")
	fault, isOfField := errors.AsType[*field.Error](err)
	if !isOfField {
		_, _ = w.Write([]byte(withoutCodes(err.Error()))) // the browser may have moved on
		return
	}
	reply := fieldRefusal{Message: withoutCodes(err.Error()), Field: fault.Name, Predicate: withoutCodes(fault.Predicate())}
	if changed, found := errors.AsType[field.Changed](err); found {
		reply.Now = &changed.Now
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply)
}

// withoutCodes spells out what the engine says for programs to match.
func withoutCodes(message string) string {
	code := network.ErrUnavailable.Error()
	return strings.Replace(message, code, words.Of(code), 1)
}

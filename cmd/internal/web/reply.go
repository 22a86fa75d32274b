package web

import (
	"net/http"

	"mesh/engine"
	"mesh/mcp"
)

// StatusOf is the status of an engine's error.
func StatusOf(err error) int {
	switch engine.FailureOf(err) {
	case engine.BadInput:
		return http.StatusBadRequest
	case engine.TooLarge:
		return http.StatusRequestEntityTooLarge
	case engine.Refused:
		return http.StatusForbidden
	case engine.NotFound:
		return http.StatusNotFound
	case engine.Busy:
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func writeReply(w http.ResponseWriter, out any) {
	body, err := mcp.Encode(out, nil)
	if err != nil {
		writeError(w, http.StatusInternalServerError, err)
		return
	}
	writeJSON(w, http.StatusOK, body)
}

func writeError(w http.ResponseWriter, status int, err error) {
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	body, _ := mcp.Encode(nil, err) // its error is the one that it was given
	writeJSON(w, status, body)
}

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the client may have gone
}

package dashboard

import (
	"fmt"
	"net/http"
	"time"
)

// streamChanges sends the stores' revision at once, and again whenever any process has written.
// A browser keeps the stream open only while the page is in view.
func (d *Dashboard) streamChanges(w http.ResponseWriter, r *request) {
	const interval = 200 * time.Millisecond
	w.Header().Set("Content-Type", "text/event-stream")
	sent := ""
	for {
		revision := d.Engine.Projects.Revision(r.Project)
		if revision != sent {
			if err := sendEvent(w, revision); err != nil {
				return
			}
			sent = revision
		}
		select {
		case <-r.Context().Done():
			return
		case <-time.After(interval):
		}
	}
}

func sendEvent(w http.ResponseWriter, data string) error {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(time.Minute)) // if this fails, so will a write
	if _, err := fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", data); err != nil {
		return err
	}
	return control.Flush()
}

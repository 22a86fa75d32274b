package dashboard

import (
	"fmt"
	"net/http"
	"time"
)

// streamChanges sends an event at once, and then whenever any process has written. Browsers keep it open only while the page is in view.
func (d *Dashboard) streamChanges(w http.ResponseWriter, r *request) {
	const interval = 200 * time.Millisecond
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for last := ""; ; {
		if now := d.Engine.Projects.Revision(r.Project); now != last {
			last = now
			_ = control.SetWriteDeadline(time.Now().Add(time.Minute)) // a write tells if that failed
			if _, err := fmt.Fprintf(w, "retry: 1000\ndata: %s\n\n", now); err != nil || control.Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-time.After(interval):
		}
	}
}

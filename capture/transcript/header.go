package transcript

import (
	"context"
	"io"
	"os"

	"github.com/tidwall/gjson"
)

// header is what the first rows of a transcript say of the whole.
type header struct {
	Source
	dir      string // where the session ran
	dirHash  string // Gemini CLI gives this in the place of dir
	subagent bool   // in a subagent's transcript, the "user" is another model
}

// headerRows is how many rows may come before the one that describes the session.
const headerRows = 20

// readHeader gives an empty header for a file that cannot be read.
func readHeader(ctx context.Context, file *os.File) header {
	h := header{Source: Source{File: file.Name()}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	_, _ = eachLine(ctx, io.NewSectionReader(file, 0, maxLine), position{}, func(line []byte, number int) {
		h.parse(line)
		if h.Host != "" || number == headerRows {
			stop()
		}
	})
	return h
}

// parse fills in the header, if a row describes the session.
func (h *header) parse(line []byte) {
	row := gjson.ParseBytes(line)
	switch {
	case row.Get("type").Str == "session_meta":
		h.Host = Codex
		h.Session = row.Get("payload.id").Str
		h.dir = row.Get("payload.cwd").Str
		h.subagent = row.Get("payload.source.subagent").Exists()
	case row.Get("type").Str == "session.start":
		h.Host = Copilot
		h.Session = row.Get("data.sessionId").Str
		h.dir = row.Get("data.context.cwd").Str
	case row.Get("projectHash").Exists():
		h.Host = Gemini
		h.Session = row.Get("sessionId").Str
		h.dirHash = row.Get("projectHash").Str
		h.subagent = row.Get("kind").Str == "subagent"
	case row.Get("parentUuid").Exists():
		h.Host = Claude
		h.Session = row.Get("sessionId").Str
		h.dir = row.Get("cwd").Str
	}
}

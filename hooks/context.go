package hooks

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"
)

// contextFilled is the share of the model's context that the latest request took, or 0 if that is unknown. No host takes text
// just before it compacts, but Claude Code and Codex write each request's tokens to their transcripts.
func (p payload) contextFilled() float64 {
	const tail = 64 << 10 // a row that is further back is read after another tool
	rows := bytes.Split(fileEnd(p.transcript(), tail), []byte("\n"))
	for _, row := range slices.Backward(rows) {
		if !bytes.HasPrefix(row, []byte("{")) || !bytes.Contains(row, []byte(`"input_tokens":`)) {
			continue
		}
		if codex := gjson.GetBytes(row, "payload.info"); codex.Exists() {
			return share(codex.Get("last_token_usage.total_tokens").Float(), codex.Get("model_context_window").Float())
		}
		if claude := gjson.GetBytes(row, "message.usage"); claude.Exists() {
			cached := claude.Get("cache_creation_input_tokens").Float() + claude.Get("cache_read_input_tokens").Float()
			return share(claude.Get("input_tokens").Float()+cached, p.Context.Size)
		}
	}
	return 0
}

func share(used, size float64) float64 {
	if size <= 0 {
		return 0
	}
	return used / size
}

package embed

import "path/filepath"

// The protocol, on a stream that carries one request after another:
//
//	request: lane (1 byte), length (little-endian uint32), text
//	reply:   for each Vector, 1 if it is the last or else 0, then the Vector
//
// A server that cannot answer hangs up, and the client does the work itself.
const (
	protocol    = "v1"
	lastFrame   = 1
	headerSize  = 1 + 4
	frameSize   = 1 + VectorSize
	maxTextSize = 16 << 20
)

// sidecarName is the same in all processes that can share a sidecar. Each model has its own, so a reply is never another model's.
func (o Options) sidecarName(m model) string {
	return "embed-" + protocol + "-" + hash([]byte(canonical(o.Home) + "\x00" + m.id))[:16]
}

func (o Options) lockPath(m model) string {
	return filepath.Join(o.Home, "run", o.sidecarName(m)+".lock")
}

package syntax

import (
	"bytes"
	"path"
	"strings"
)

// IsScript reports whether a file starts with a #! line for a language that Parse knows.
func IsScript(source []byte) bool { return scriptExtension(source) != "" }

// scriptExtension is the file extension that goes with a script's interpreter, or empty.
func scriptExtension(source []byte) string {
	if !bytes.HasPrefix(source, []byte("#!")) {
		return ""
	}
	line, _, _ := bytes.Cut(source[2:], []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "python", "pypy", "uv":
			return ".py"
		case "node", "nodejs":
			return ".js"
		case "deno", "bun", "tsx", "ts-node":
			return ".ts"
		case "ruby":
			return ".rb"
		case "php":
			return ".php"
		}
	}
	return ""
}

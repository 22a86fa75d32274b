package index

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The summary is a file of its own, since hooks read it and should not have to open the index. Its first line is the version.
func (x *Index) summary() (version, text string) {
	if x.dir == "" {
		return "", ""
	}
	data, _ := os.ReadFile(filepath.Join(x.dir, "summary")) // there may be none
	version, text, _ = strings.Cut(string(data), "\n")
	return version, text
}

// Summary is what Summarise last stored.
func (x *Index) Summary() string {
	_, text := x.summary()
	return text
}

// Summarise stores what describe says of a graph, unless that is stored already.
func (x *Index) Summarise(g *Graph, describe func(*Graph) string) error {
	version := strconv.FormatInt(g.Version, 10)
	if stored, _ := x.summary(); x.dir == "" || stored == version {
		return nil
	}
	return os.WriteFile(filepath.Join(x.dir, "summary"), []byte(version+"\n"+describe(g)), 0o600)
}

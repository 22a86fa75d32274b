package index

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// summaryFile is kept beside the index, so that hooks can read it without opening that. Its first line is the graph's version.
const summaryFile = "summary"

func (x *Index) summary() (version, text string) {
	if x.folder.Dir == "" {
		return "", ""
	}
	data, _ := os.ReadFile(filepath.Join(x.folder.Dir, summaryFile)) // there may be none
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
	if x.folder.Dir == "" {
		return nil
	}
	version := strconv.FormatInt(g.Version, 10)
	if stored, _ := x.summary(); stored == version {
		return nil
	}
	return os.WriteFile(filepath.Join(x.folder.Dir, summaryFile), []byte(version+"\n"+describe(g)), 0o600)
}

package standing

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// statement is what a memory says.
type statement struct {
	kind    string
	content string
	files   []string
}

func readStatement(r store.Reader, id string) (statement, error) {
	scan := func(row store.Row) (s statement, err error) {
		err = row.Scan(&s.kind, store.Text(&s.content), store.Lines(&s.files))
		return s, err
	}
	s, _, err := store.First(r, scan, "SELECT type, content, files FROM memories WHERE id = ?", id)
	if err != nil {
		return s, fmt.Errorf("reading memory %s: %w", id, err)
	}
	return s, nil
}

// isOutcome reports whether the memory tells what was decided or done, which is about the work in hand whatever its words.
func (s statement) isOutcome() bool { return s.kind == "decision" || s.kind == "result" }

// bearsOn reports whether a memory is about some changes: it names one of their files, or a changed line,
// a path or a commit's subject has one of its names or two of its words.
func (s statement) bearsOn(changed changeText) bool {
	for _, changedPath := range changed.paths {
		holds := func(file string) bool { return strings.HasPrefix(changedPath+"/", file+"/") }
		isNamed := strings.Contains(changedPath, ".") && strings.Contains(s.content, path.Base(changedPath))
		if isNamed || slices.ContainsFunc(s.files, holds) {
			return true
		}
	}

	const enough = 2
	weights := s.weights(enough)
	for _, line := range changed.lines {
		weight := 0
		for term, more := range weights {
			if strings.Contains(line, term) {
				weight += more
			}
		}
		if weight >= enough {
			return true
		}
	}
	return false
}

// weights gives the stems of the memory's words the weight 1, and those of its names more.
func (s statement) weights(ofName int) map[string]int {
	const shortest, most = 4, 64
	weights := map[string]int{}
	for _, token := range rank.Tokens(s.content) {
		term := token.Term()
		switch {
		case len(term) < shortest || len(weights) == most || rank.IsStopWord(token.Text):
		case token.Name:
			weights[term] = ofName
		default:
			weights[term] = max(weights[term], 1)
		}
	}
	return weights
}

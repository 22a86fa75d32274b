package survey

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// mentionSearch looks for the candidates' names in the text of every file. That finds the uses that have no edge:
// those in templates, settings, strings, generated code and other languages, and those that could not be resolved.
type mentionSearch struct {
	graph      *index.Graph
	candidates []candidate
	byWord     map[string][]int // places in candidates
	hasHash    [1 << 16]bool    // by quickHash; it spares most words a look in the map
}

// fileMentions is what one file holds.
type fileMentions struct {
	mentioned map[int]bool // by place in candidates
	affixes   []affix
}

// unmentioned returns the candidates that are named only in their own definitions and in comments.
func unmentioned(ctx context.Context, g *index.Graph, candidates []candidate) ([]candidate, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	search := &mentionSearch{graph: g, candidates: candidates, byWord: map[string][]int{}}
	mayBeUsed := make([]bool, len(candidates))
	for i, c := range candidates {
		word := wordOf(c.Symbol)
		if !isWord(word) { // such as an operator, which cannot be searched for
			mayBeUsed[i] = true
			continue
		}
		search.byWord[word] = append(search.byWord[word], i)
		search.hasHash[quickHash([]byte(word))] = true
	}

	affixes := map[affix]bool{}
	err := g.EachText(ctx, func(name string, text []byte) func() {
		found := search.scan(name, text)
		return func() {
			for i := range found.mentioned {
				mayBeUsed[i] = true
			}
			for _, a := range found.affixes {
				affixes[a] = true
			}
		}
	})
	if err != nil {
		return nil, err
	}

	var left []candidate
	for i, c := range candidates {
		if !mayBeUsed[i] && !hasAffix(c.Symbol, affixes) {
			left = append(left, c)
		}
	}
	return left, nil
}

// wordOf is what a use of a definition would say.
func wordOf(s index.Symbol) string {
	if s.File.Language == "C#" {
		return strings.TrimSuffix(s.Def().Name, "Attribute")
	}
	return strings.Trim(s.Def().Name, "#?!=")
}

func isWord(text string) bool {
	for i := range len(text) {
		if !inWord(text[i]) {
			return false
		}
	}
	return text != ""
}

// inWord takes ASCII letters, digits and '_'. It runs for every byte of the work tree,
// so it tests each range with one comparison: a byte below a range wraps round to above it.
func inWord(c byte) bool {
	lower := c | 0x20
	return lower-'a' < 26 || c-'0' < 10 || c == '_'
}

// quickHash goes by a word's length and three of its letters.
func quickHash(word []byte) uint16 {
	return uint16(len(word))*7919 + uint16(word[0])*1021 + uint16(word[len(word)/2])*131 + uint16(word[len(word)-1])
}

// scan finds the mentions of candidates in one file, and the affixes from which it may make their names.
func (s *mentionSearch) scan(name string, text []byte) fileMentions {
	f := s.graph.File(name)
	isCode := f.Outline() != nil && !isDocument(f)
	joinsStrings := isCode && isDynamic(f)
	hasMacros := isCode && isC(f)

	found := fileMentions{mentioned: map[int]bool{}}
	var number int32
	for line := range bytes.Lines(text) {
		number++
		pastes := hasMacros && bytes.Contains(line, []byte("##"))
		for end := 0; end < len(line); end++ {
			start := end
			for end < len(line) && inWord(line[end]) {
				end++
			}
			if start == end {
				continue
			}
			word := line[start:end]

			if joinsStrings {
				found.addAffix(affixInString(f.Language, line[:start], word, line[end:]))
			} else if pastes {
				found.addAffix(affixInMacro(line[:start], word, line[end:]))
			}

			if !s.hasHash[quickHash(word)] {
				continue
			}
			for _, i := range s.byWord[string(word)] {
				if found.mentioned[i] || !s.candidates[i].isUsedAt(name, number, line) {
					continue
				}
				if !isCode || !index.IsComment(line) {
					found.mentioned[i] = true
				}
			}
		}
	}
	return found
}

func (m *fileMentions) addAffix(a affix, isAffix bool) {
	if isAffix {
		m.affixes = append(m.affixes, a)
	}
}

// isUsedAt reports whether the candidate's name on some line may be a use of it.
func (c candidate) isUsedAt(file string, line int32, text []byte) bool {
	// Only assembly and the linker see into another Go package.
	dir, _ := path.Split(file)
	if c.doubt == private && c.File.Language == "Go" && dir != folderOf(c.File) {
		return strings.HasSuffix(file, ".s") || bytes.HasPrefix(text, []byte("//go:linkname"))
	}
	return !slices.ContainsFunc(c.own, func(own index.Symbol) bool { return covers(own, file, line) })
}

// covers reports whether a line is part of a definition.
func covers(s index.Symbol, file string, line int32) bool {
	def := s.Def()
	switch {
	case s.File.Path != file:
		return false
	case s.File.State != index.Whole: // after a syntax error, a definition may only seem to run on
		return line == def.Line
	}
	return line == def.Line || def.Line < line && line <= def.EndLine
}

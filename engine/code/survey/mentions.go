package survey

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// mentionSearch looks for the candidates' names in the text of every file. That finds the uses that have no edge:
// those in templates, settings, strings, generated code and other languages, and those that could not be resolved.
type mentionSearch struct {
	candidates []candidate
	byWord     map[string][]int // places in candidates
	hasHash    [1 << 16]bool    // by quickHash; it spares most words a look in the map
	ignores    lineFilter
}

// textLine is a line of a file, in the candidates' repository or a linked one.
type textLine struct {
	graph    *index.Graph
	isLinked bool
	file     string
	number   int32
	text     []byte
}

func (l textLine) place() string {
	if l.isLinked {
		return filepath.Base(l.graph.Root()) + ":" + placeOf(l.file, l.number)
	}
	return placeOf(l.file, l.number)
}

// lineFilter picks the lines on which a name does not count.
type lineFilter func(textLine) bool

// fileMentions is what one file holds, each with its first place.
type fileMentions struct {
	mentioned map[int]string // by place in candidates
	affixes   map[affix]string
}

// tracesOf says of each candidate where a text has its name, or makes a name like it. That is empty for one that is named
// only in its own definition and in comments. The first graph is the candidates' own, and ignores may be nil.
func tracesOf(ctx context.Context, candidates []candidate, graphs []*index.Graph, ignores lineFilter) ([]string, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	search := &mentionSearch{candidates: candidates, byWord: map[string][]int{}, ignores: ignores}
	for i, c := range candidates {
		if word := wordOf(c.Symbol); isWord(word) {
			search.byWord[word] = append(search.byWord[word], i)
			search.hasHash[quickHash([]byte(word))] = true
		}
	}

	all := fileMentions{mentioned: map[int]string{}, affixes: map[affix]string{}}
	for n, g := range graphs {
		err := g.EachText(ctx, func(name string, text []byte) func() {
			found := search.scan(textLine{graph: g, isLinked: n > 0, file: name}, text)
			return func() {
				keepFirst(all.mentioned, found.mentioned)
				keepFirst(all.affixes, found.affixes)
			}
		})
		if err != nil {
			return nil, err
		}
	}

	traces := make([]string, len(candidates))
	for i, c := range candidates {
		madeAt := placeOfAffix(c.Symbol, all.affixes)
		switch {
		case !isWord(wordOf(c.Symbol)): // such as an operator
			traces[i] = "its name cannot be searched for"
		case all.mentioned[i] != "":
			traces[i] = "its name is also at " + all.mentioned[i]
		case madeAt != "":
			traces[i] = "a name like it is put together at " + madeAt
		}
	}
	return traces, nil
}

// keepFirst adds some places to others. Of two for one key it keeps the first by name, since files are read in no fixed order.
func keepFirst[K comparable](places, more map[K]string) {
	for key, place := range more {
		if places[key] == "" || place < places[key] {
			places[key] = place
		}
	}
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

// scan finds the mentions of candidates in one file, and the affixes from which it may make their names. It starts before the first line.
func (s *mentionSearch) scan(line textLine, text []byte) fileMentions {
	f := line.graph.File(line.file)
	isCode := f.Outline() != nil && !isDocument(f)
	joinsStrings := isCode && isDynamic(f) && !line.isLinked
	hasMacros := isCode && isC(f)

	found := fileMentions{mentioned: map[int]string{}, affixes: map[affix]string{}}
	addAffix := func(a affix, isAffix bool) {
		if isAffix && found.affixes[a] == "" {
			found.affixes[a] = line.place()
		}
	}
	for line.text = range bytes.Lines(text) {
		line.number++
		pastes := hasMacros && bytes.Contains(line.text, []byte("##"))
		for end := 0; end < len(line.text); end++ {
			start := end
			for end < len(line.text) && inWord(line.text[end]) {
				end++
			}
			if start == end {
				continue
			}
			before, word, after := line.text[:start], line.text[start:end], line.text[end:]

			if joinsStrings {
				addAffix(affixInString(f.Language, before, word, after))
			} else if pastes {
				addAffix(affixInMacro(before, word, after))
			}

			if !s.hasHash[quickHash(word)] {
				continue
			}
			for _, i := range s.byWord[string(word)] {
				if found.mentioned[i] != "" || !s.candidates[i].isUsedAt(line) || isCode && index.IsComment(line.text) {
					continue
				}
				if s.ignores == nil || !s.ignores(line) {
					found.mentioned[i] = line.place()
				}
			}
		}
	}
	return found
}

// isUsedAt reports whether the candidate's name on some line may be a use of it.
func (c candidate) isUsedAt(line textLine) bool {
	if line.isLinked {
		return c.doubt != private
	}
	// Only assembly and the linker see into another Go package.
	dir, _ := path.Split(line.file)
	if c.doubt == private && c.File.Language == "Go" && dir != folderOf(c.File) {
		return strings.HasSuffix(line.file, ".s") || bytes.HasPrefix(line.text, []byte("//go:linkname"))
	}
	return !slices.ContainsFunc(c.own, func(own index.Symbol) bool { return covers(own, line.file, line.number) })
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

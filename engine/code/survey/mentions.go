package survey

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
)

// search looks for the suspects' names in the text of every file. That finds the uses that have no edge:
// those in templates, settings, strings, generated code and other languages, and those that could not be placed.
type search struct {
	*index.Graph
	suspects []suspect
	byWord   map[string][]int
	sieve    [1 << 16]bool // spares most words a look in the map
}

// findings are what one file holds.
type findings struct {
	mentioned []int
	stems     []stem
}

// unmentioned returns the suspects that are named only in their own definitions and in comments.
func unmentioned(ctx context.Context, g *index.Graph, suspects []suspect) (left []suspect, err error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	s := &search{Graph: g, suspects: suspects, byWord: map[string][]int{}}
	cleared, stems := make([]bool, len(suspects)), map[stem]bool{}
	for i, suspect := range suspects {
		word := wordOf(suspect.Symbol)
		if cleared[i] = word == "" || strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || !inWord(byte(r)) }); !cleared[i] {
			s.byWord[word], s.sieve[sift([]byte(word))] = append(s.byWord[word], i), true
		}
	}
	err = g.EachText(ctx, func(name string, text []byte) func() {
		found := s.in(name, text)
		return func() {
			for _, i := range found.mentioned {
				cleared[i] = true
			}
			for _, stem := range found.stems {
				stems[stem] = true
			}
		}
	})
	for i, suspect := range suspects {
		if !cleared[i] && !hasStem(suspect.Symbol, stems) {
			left = append(left, suspect)
		}
	}
	return left, err
}

// wordOf is what a use of a definition would say.
func wordOf(s index.Symbol) string {
	if s.File.Language == "C#" {
		return strings.TrimSuffix(s.Def().Name, "Attribute")
	}
	return strings.Trim(s.Def().Name, "#?!=")
}

// inWord takes ASCII letters, digits and '_'. A byte below a range wraps round to above it.
func inWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

func sift(word []byte) uint16 {
	return uint16(len(word))*7919 + uint16(word[0])*1021 + uint16(word[len(word)/2])*131 + uint16(word[len(word)-1])
}

func (s *search) in(name string, text []byte) (found findings) {
	f := s.File(name)
	isCode := f.Outline() != nil && !isDocument(f)
	dynamic, hasMacros := isCode && isDynamic(f), isCode && isC(f)
	number, settled := int32(0), map[int]bool{}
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
			if dynamic {
				found.stems = appendStem(found.stems, f.Language, line[:start], line[start:end], line[end:])
			} else if pastes {
				found.stems = appendPasted(found.stems, line[:start], line[start:end], line[end:])
			}
			if !s.sieve[sift(line[start:end])] {
				continue
			}
			for _, i := range s.byWord[string(line[start:end])] {
				if !settled[i] && s.suspects[i].isUsedAt(name, number, line) && (!isCode || !isComment(line)) {
					settled[i], found.mentioned = true, append(found.mentioned, i)
				}
			}
		}
	}
	return found
}

// isComment asks for a space after the marker, which directives such as //export and #define lack.
func isComment(line []byte) bool {
	marker, _, spaced := bytes.Cut(bytes.TrimLeft(line, " \t"), []byte(" "))
	switch string(marker) {
	case "//", "///", "/*", "/**", "*":
		return spaced
	case "#":
		return !bytes.Contains(line, []byte("define"))
	}
	return false
}

func (s suspect) isUsedAt(file string, line int32, text []byte) bool {
	if dir, _ := path.Split(file); s.doubt == private && s.File.Language == "Go" && dir != folderOf(s.File) {
		return strings.HasSuffix(file, ".s") || bytes.HasPrefix(text, []byte("//go:linkname")) // nothing else sees into a package
	}
	return !slices.ContainsFunc(s.own, func(own index.Symbol) bool {
		def := own.Def() // in a file that was only partly understood, it may seem to run on
		return own.File.Path == file && (line == def.Line || own.File.State == index.Whole && def.Line < line && line <= def.EndLine)
	})
}

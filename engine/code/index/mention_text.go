package index

import (
	"bytes"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"mesh/engine/code/resolve"
	"mesh/engine/code/syntax"
)

// Mention is a word in a file. The text around it has not passed the guard, so it is for judging and not for showing.
type Mention struct {
	Path                string
	Line                int32
	Before, Word, After string
	InString            bool // of parsed code; a Ruby symbol counts as a string
}

// wordInLine is a mention while its file is in memory.
type wordInLine struct {
	line       []byte
	number     int32
	start, end int
	inString   bool
}

func (w wordInLine) word() []byte { return w.line[w.start:w.end] }

func (w wordInLine) mention(file string) Mention {
	const around = 120
	return Mention{
		Path:     file,
		Line:     w.number,
		Before:   string(w.line[max(0, w.start-around):w.start]),
		Word:     string(w.word()),
		After:    string(w.line[w.end:min(len(w.line), w.end+around)]),
		InString: w.inString,
	}
}

// usesNoCode is true of documents, and of what tools write for their own use.
func usesNoCode(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".rst", ".adoc", ".lock", ".sum", ".map", ".log":
		return true
	}
	return strings.Contains(path.Base(name), "-lock.")
}

// eachMention gives the words of a file that its outline does not account for. Of code that was parsed in full, those are in strings.
func (g *Graph) eachMention(root *os.Root, name string, yield func(wordInLine)) {
	f := g.File(name)
	if f != nil && f.State == Minified {
		return
	}
	text, state := contentOf(root, name)
	if state != Whole || isBinary(text) {
		return
	}
	if syntax.IsNotebook(name) { // its prose and outputs are strings too
		text = syntax.NotebookCode(text)
	}
	isCode := f.Outline() != nil && resolve.IsCode(f.Language)
	hasSymbols := isCode && f.Language == "Ruby"

	var w wordInLine
	for w.line = range bytes.Lines(text) {
		w.number++
		if isCode && IsComment(w.line) {
			continue
		}
		onlyStrings := isCode && f.State == Whole
		if onlyStrings && !hasSymbols && !bytes.ContainsAny(w.line, "\"'`") {
			continue
		}
		for w.end = 0; w.next(); {
			w.inString = isCode && (w.isInQuotedName() || w.isQuotedCode() || hasSymbols && w.isSymbol())
			if w.inString || !onlyStrings {
				yield(w)
			}
		}
	}
}

// next moves on to the line's next word, and reports whether there is one.
func (w *wordInLine) next() bool {
	w.start = w.end
	for w.start < len(w.line) && !isWordByte(w.line[w.start]) {
		w.start++
	}
	w.end = w.start
	for w.end < len(w.line) && isWordByte(w.line[w.end]) {
		w.end++
	}
	return w.end > w.start
}

func isWordByte(c byte) bool {
	lower := c | 0x20
	return 'a' <= lower && lower <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// isInQuotedName reports whether the word is in a string that holds only a name, such as "shop.cart:total" or "Cart#total".
func (w *wordInLine) isInQuotedName() bool {
	const longest = 200
	inName := func(c byte) bool { return isWordByte(c) || strings.IndexByte(`.:#@\`, c) >= 0 }
	left, right := w.start-1, w.end
	for left >= 0 && w.start-left < longest && inName(w.line[left]) {
		left--
	}
	if left < 0 || w.line[left] != '"' && w.line[left] != '\'' {
		return false
	}
	for right < len(w.line) && right-w.end < longest && inName(w.line[right]) {
		right++
	}
	return right < len(w.line) && w.line[right] == w.line[left]
}

// isQuotedCode reports whether a longer string calls the word or has it as a member, as in "onclick=save()" or "{{.Title}}".
func (w *wordInLine) isQuotedCode() bool {
	const longest = 400
	before, after := w.line[:w.start], w.line[w.end:]
	isMember := bytes.HasSuffix(before, []byte(".")) || bytes.HasSuffix(before, []byte(":"))
	if len(before) > longest || !isMember && !bytes.HasPrefix(after, []byte("(")) {
		return false
	}
	var open byte
	for _, c := range before {
		switch {
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\'' || c == '`'):
			open = c
		}
	}
	return open != 0 && bytes.IndexByte(after, open) >= 0
}

func (w *wordInLine) isSymbol() bool {
	before := w.line[:w.start]
	return bytes.HasSuffix(before, []byte(":")) && !bytes.HasSuffix(before, []byte("::"))
}

// IsComment reports whether a line of code is a comment. It asks for a space after the marker, which directives such as //export and #define lack.
func IsComment(line []byte) bool {
	marker, _, spaced := bytes.Cut(bytes.TrimLeft(line, " \t"), []byte(" "))
	switch string(marker) {
	case "//", "///", "/*", "/**", "*":
		return spaced
	case "#":
		return !bytes.Contains(line, []byte("define"))
	}
	return false
}

package index

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine/code/document"
	"mesh/engine/code/golang"
	"mesh/engine/code/outline"
	"mesh/engine/code/route"
	"mesh/engine/code/swift"
	"mesh/engine/code/syntax"
	"mesh/engine/git"
	"mesh/engine/guard"
)

// State is how much of a file was indexed, or why none was. The words are shown to users.
type State string

const (
	Whole      State = "indexed"
	Partial    State = "partly indexed"
	Generated  State = "generated"
	Minified   State = "minified"
	Binary     State = "binary"
	Huge       State = "too large"
	Unreadable State = "unreadable"
	Symlink    State = "symlink"
	Missing    State = "missing"
	Foreign    State = "in no known language"
	Excluded   State = "vendored or excluded"
	gone       State = ""
)

// The most of a definition's text that is kept, in characters.
const (
	maxName      = 200
	maxSignature = 400
	maxDoc       = 1200
)

// Reads reports whether a file's name says that it may be in a known language.
func Reads(name string) bool {
	return isGo(name) || swift.Reads(name) || syntax.Reads(name) || document.Reads(name)
}

// mayBeSource also holds for a file without an extension, whose first line will tell.
func mayBeSource(name string) bool {
	return Reads(name) || path.Ext(name) == "" && !strings.HasSuffix(name, "/")
}

// sourceOf is contentOf, but of a file that may be a script it first reads no more than it takes to know.
func sourceOf(root *os.Root, name string) ([]byte, State) {
	if !Reads(name) && !isScript(root, name) {
		return nil, Foreign
	}
	return contentOf(root, name)
}

func isScript(root *os.Root, name string) bool {
	const firstLineSize = 256
	file, _, ok := git.OpenRegular(root, name)
	if !ok {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, firstLineSize)) // what cannot be read is no script
	return syntax.IsScript(start)
}

func isGo(name string) bool { return strings.EqualFold(path.Ext(name), ".go") }

// contentOf reads a file, unless its state says why not. Through root, no link leads out of the tree.
func contentOf(root *os.Root, name string) ([]byte, State) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, Missing
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		return nil, Symlink
	case err != nil || !info.Mode().IsRegular():
		return nil, Unreadable
	case info.Size() > git.MaxContent:
		return nil, Huge
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, Unreadable
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, git.MaxContent)); err != nil {
		return nil, Unreadable
	}
	return content.Bytes(), Whole
}

// parse gives a file's outline, with its text guarded, or else the reason for having none.
func parse(name string, content []byte) (*outline.File, State) {
	source := decoded(content)
	if isBinary(source) {
		return nil, Binary
	}

	file, state := parseByLanguage(name, source)
	if file == nil {
		return nil, state
	}
	route.Add(file, source)
	if len(file.Defs) > math.MaxUint16 { // links and postings count them in 16 bits
		return nil, Huge
	}

	file.Defs[0].Line = 1
	file.Defs[0].EndLine = int32(bytes.Count(bytes.TrimSuffix(source, []byte("\n")), []byte("\n")) + 1)
	for i := range file.Defs {
		def := &file.Defs[i]
		guardText(def)
		if def.Owner != "" {
			file.Refs = append(file.Refs, outline.Ref{From: int32(i), Line: def.Line, Kind: outline.Belongs, Target: outline.Expr(def.Owner)})
		}
	}

	lostCharacters := !utf8.Valid(content) && bytes.ContainsRune(source, utf8.RuneError)
	if file.Partial || lostCharacters {
		return file, Partial
	}
	return file, Whole
}

// decoded gives a file's content in UTF-8, without a byte order mark.
func decoded(content []byte) []byte {
	source, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	if bytes.IndexByte(source, '\n') < 0 {                                                   // its lines may end in CR alone
		return bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	}
	return source
}

// parseByLanguage hands a source to the parser for its language, or else gives the reason to skip it.
func parseByLanguage(name string, source []byte) (*outline.File, State) {
	if file := document.Parse(name, source); file != nil {
		return file, Whole
	}
	switch {
	case !isCode(name, source):
		return nil, Foreign
	case isGenerated(source):
		return nil, Generated
	case !syntax.IsNotebook(name) && isMinified(name, source): // a notebook's long lines are its outputs
		return nil, Minified
	case isGo(name):
		return golang.Parse(name, source), Whole
	case swift.Reads(name):
		return swift.Parse(name, source), Whole
	}
	file := syntax.Parse(name, source)
	if file.Language == "" { // a notebook in R, say
		return nil, Foreign
	}
	return file, Whole
}

// isCode reports whether a file is in a programming language that Mesh parses.
func isCode(name string, source []byte) bool {
	return isGo(name) || swift.Reads(name) || syntax.Reads(name) || path.Ext(name) == "" && syntax.IsScript(source)
}

func isBinary(content []byte) bool { return bytes.IndexByte(content, 0) >= 0 }

// guardText cuts a definition's texts to length, and takes the secrets out of them.
func guardText(def *outline.Def) {
	longestDoc := maxDoc
	if def.Kind == outline.Section {
		longestDoc = guard.MaxText
	}
	def.Signature = guard.Quoted(def.Signature, maxSignature)
	def.Doc = guard.Quoted(def.Doc, longestDoc)

	// An identifier that came through in its signature needs no second look.
	isFreeText := def.Kind == outline.Section || def.Kind == outline.Route || def.Kind == outline.Mount || def.Kind == outline.Service
	cameThrough := def.Kind == outline.Module || strings.Contains(def.Signature, def.Name)
	if isFreeText || !cameThrough || len(def.Name) > maxName {
		def.Name = guard.OneLine(guard.Quoted(def.Name, maxName))
	}
}

// isGenerated looks for the notices that generators leave in a comment at the top.
func isGenerated(source []byte) bool {
	const headerSize = 2048
	for line := range bytes.Lines(source[:min(len(source), headerSize)]) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && !bytes.ContainsAny(line[:1], "/#*<") {
			return false
		}
		line = bytes.ToLower(bytes.TrimLeft(line, "/#*! \t"))
		isTag := bytes.HasPrefix(line, []byte("@generated")) || bytes.HasPrefix(line, []byte("<auto-generated"))
		isWarning := bytes.Contains(line, []byte("generated")) && bytes.Contains(line, []byte("do not edit"))
		if isTag || isWarning {
			return true
		}
	}
	return false
}

// isMinified asks for nearly all of a file's statements to be in very long lines, since sources may hold a long string.
func isMinified(name string, source []byte) bool {
	const longLine, fewStatements, statementsPerLine = 1000, 100, 5
	if strings.Contains(path.Base(name), ".min.") {
		return true
	}
	packed := 0 // about how many statements and calls are in long lines
	for line := range bytes.Lines(source) {
		if len(line) > longLine {
			packed += bytes.Count(line, []byte(";")) + bytes.Count(line, []byte("("))
		}
	}
	return packed > fewStatements && packed > statementsPerLine*bytes.Count(source, []byte("\n"))
}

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
func Reads(name string) bool { return isGo(name) || syntax.Reads(name) || document.Reads(name) }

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
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256)) // what cannot be read is no script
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
	source, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // it replaces what it cannot read
	if bytes.IndexByte(source, 0) >= 0 {
		return nil, Binary
	}
	if bytes.IndexByte(source, '\n') < 0 { // its lines may end in CR alone
		source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	}
	var file *outline.File
	if document.Reads(name) {
		file = document.Parse(name, source)
	}
	switch {
	case file != nil:
	case !isGo(name) && !syntax.Reads(name) && (path.Ext(name) != "" || !syntax.IsScript(source)):
		return nil, Foreign
	case isGenerated(source):
		return nil, Generated
	case isMinified(name, source):
		return nil, Minified
	case isGo(name):
		file = golang.Parse(name, source)
	default:
		file = syntax.Parse(name, source)
	}
	if route.Add(file, source); len(file.Defs) > math.MaxUint16 {
		return nil, Huge
	}
	file.Defs[0].Line, file.Defs[0].EndLine = 1, int32(bytes.Count(bytes.TrimSuffix(source, []byte("\n")), []byte("\n"))+1)
	for i := range file.Defs {
		guardText(&file.Defs[i])
		if def := file.Defs[i]; def.Owner != "" {
			file.Refs = append(file.Refs, outline.Ref{From: int32(i), Line: def.Line, Kind: outline.Belongs, Target: outline.Expr(def.Owner)})
		}
	}
	if file.Partial || !utf8.Valid(content) && bytes.ContainsRune(source, utf8.RuneError) {
		return file, Partial
	}
	return file, Whole
}

func guardText(def *outline.Def) {
	longest := maxDoc
	if def.Kind == outline.Section {
		longest = guard.MaxText
	}
	def.Signature, def.Doc = guard.Quoted(def.Signature, maxSignature), guard.Quoted(def.Doc, longest)
	// A name that came through in its signature needs no second look.
	if def.Kind == outline.Section || def.Kind == outline.Route || def.Kind == outline.Service || len(def.Name) > maxName ||
		def.Kind != outline.Module && !strings.Contains(def.Signature, def.Name) {
		def.Name = guard.OneLine(guard.Quoted(def.Name, maxName))
	}
}

// isGenerated looks for the notices that generators leave in a comment at the top.
func isGenerated(source []byte) bool {
	for line := range bytes.Lines(source[:min(len(source), 2048)]) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && !bytes.ContainsAny(line[:1], "/#*<") {
			return false
		}
		line = bytes.ToLower(bytes.TrimLeft(line, "/#*! \t"))
		if bytes.HasPrefix(line, []byte("@generated")) || bytes.HasPrefix(line, []byte("<auto-generated")) ||
			bytes.Contains(line, []byte("generated")) && bytes.Contains(line, []byte("do not edit")) {
			return true
		}
	}
	return false
}

// isMinified asks for nearly all of a file to be in very long lines, since sources may hold a long string.
func isMinified(name string, source []byte) bool {
	const longLine = 1000
	long := 0
	for line := range bytes.Lines(source) {
		if len(line) > longLine {
			long += bytes.Count(line, []byte(";")) + bytes.Count(line, []byte("("))
		}
	}
	return strings.Contains(path.Base(name), ".min.") || long > 100 && long > 5*bytes.Count(source, []byte("\n"))
}

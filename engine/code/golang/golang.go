// Package golang outlines Go files with the standard library's parser.
package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

const (
	maxDepth     = 2000 // of nested syntax
	maxExpr      = 300  // bytes, past which a value counts as unknown
	maxSignature = 500
)

// reader walks the syntax of one file, and fills in its outline.
type reader struct {
	file     *outline.File
	source   []byte
	lines    *token.File
	current  int32 // the Def being read
	depth    int   // of the syntax being read
	seen     map[outline.Ref]bool
	imported map[string]bool // the names of the imported packages
	scopes

	marksParameters bool // a Type is being read, in which arguments are to replace the type parameters
}

// Parse outlines a Go file. With syntax errors it keeps what parsed.
func Parse(name string, source []byte) *outline.File {
	files := token.NewFileSet()
	// Without AllErrors the parser drops the whole file at its tenth error.
	tree, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	r := reader{
		file:     &outline.File{Path: name, Language: "Go", Package: tree.Name.Name, Partial: err != nil},
		source:   source,
		lines:    files.File(tree.FileStart),
		seen:     map[outline.Ref]bool{},
		imported: map[string]bool{},
		scopes:   scopes{locals: map[string]local{}},
	}
	r.file.Defs = []outline.Def{{
		Name:    path.Base(name),
		Kind:    outline.Module,
		Line:    1,
		EndLine: int32(max(1, r.lines.LineCount())),
		Doc:     docText(tree.Doc),
	}}

	for _, spec := range tree.Imports {
		r.importSpec(spec)
	}
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			r.function(decl)
		case *ast.GenDecl:
			r.declaration(decl)
		}
	}
	return r.file
}

// packageName finds the usual name in an import path, such as yaml in gopkg.in/yaml.v3.
var packageName = lazy.Regexp(`(\w+?)(?:[-.]go)?(?:[./]v[2-9]|[./]v[1-9]\d|\.v[01])?$`)

func (r *reader) importSpec(spec *ast.ImportSpec) {
	module, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	imported := outline.Import{Module: module, Line: r.line(spec.Pos())}
	switch {
	case spec.Name == nil:
		if match := packageName().FindStringSubmatch(module); match != nil {
			imported.As = match[1]
		}
	case spec.Name.Name == ".":
		imported.Name = "*"
	default:
		imported.As = spec.Name.Name
	}
	r.imported[imported.As] = true
	r.file.Imports = append(r.file.Imports, imported)
}

// addRef notes a use of a target, unless the current Def has used it in that way before. Each line of a call is noted.
func (r *reader) addRef(kind outline.RefKind, target string, at token.Pos) {
	ref := outline.Ref{From: r.current, Line: r.line(at), Kind: kind, Target: outline.Expr(target)}
	key := ref
	if kind != outline.Calls {
		key.Line = 0
	}
	if r.seen[key] {
		return
	}
	r.seen[key] = true
	r.file.Refs = append(r.file.Refs, ref)
}

// line ignores //line directives, since it is this file that people will open.
func (r *reader) line(at token.Pos) int32 { return int32(r.lines.PositionFor(at, false).Line) }

// signature is the source between two positions on one line, as gofmt would have left it.
func (r *reader) signature(from, to token.Pos) string {
	const mostRead = 4 * maxSignature // much of it may be indentation
	start := r.lines.Offset(from)
	end := max(start, r.lines.Offset(to))
	end = min(end, start+mostRead)

	text := strings.Join(strings.Fields(string(r.source[start:end])), " ")
	text = strings.ToValidUTF8(text[:min(len(text), maxSignature)], "")
	text = strings.ReplaceAll(text, "( ", "(")
	return strings.ReplaceAll(text, ", )", ")")
}

// descend enters another level of syntax, which ascend leaves. It returns false if that would be too deep.
func (r *reader) descend() bool {
	if r.depth == maxDepth {
		r.file.Partial = true
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// docText is the text of the first comment that has any.
func docText(comments ...*ast.CommentGroup) string {
	for _, comment := range comments {
		if text := strings.TrimSpace(comment.Text()); text != "" {
			return text
		}
	}
	return ""
}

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

// reader walks one file.
type reader struct {
	out      *outline.File
	source   []byte
	lines    *token.File
	from     int32 // the Def being read
	depth    int
	seen     map[use]bool
	imported map[string]bool
	locals
}

type use struct {
	from   int32
	kind   outline.RefKind
	target string
}

// Parse outlines a Go file. With syntax errors it keeps what parsed.
func Parse(name string, source []byte) *outline.File {
	files := token.NewFileSet()
	// Without AllErrors the parser drops the whole file at its tenth error.
	tree, err := parser.ParseFile(files, name, source, parser.ParseComments|parser.SkipObjectResolution|parser.AllErrors)
	r := reader{
		out:      &outline.File{Path: name, Language: "Go", Package: tree.Name.Name, Partial: err != nil},
		source:   source,
		lines:    files.File(tree.FileStart),
		seen:     map[use]bool{},
		imported: map[string]bool{},
		locals:   locals{byName: map[string]local{}},
	}
	r.out.Defs = []outline.Def{{
		Name: path.Base(name), Kind: outline.Module, Line: 1, EndLine: int32(max(1, r.lines.LineCount())), Doc: doc(tree.Doc),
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
	return r.out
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
	r.out.Imports = append(r.out.Imports, imported)
}

// refer notes the first use of a target in each Def.
func (r *reader) refer(kind outline.RefKind, target string, at token.Pos) {
	if u := (use{r.from, kind, target}); !r.seen[u] {
		r.seen[u] = true
		r.out.Refs = append(r.out.Refs, outline.Ref{From: r.from, Line: r.line(at), Kind: kind, Target: outline.Expr(target)})
	}
}

// line ignores //line directives, since it is this file that people will open.
func (r *reader) line(at token.Pos) int32 { return int32(r.lines.PositionFor(at, false).Line) }

// text is the source between two positions on one line, cut to a limit.
func (r *reader) text(from, to token.Pos, limit int) string {
	start := r.lines.Offset(from)
	end := min(max(start, r.lines.Offset(to)), start+4*limit)
	text := strings.Join(strings.Fields(string(r.source[start:end])), " ")
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// descend reports whether there is room for another level of syntax, which ascend then ends.
func (r *reader) descend() bool {
	if r.depth == maxDepth {
		r.out.Partial = true
		return false
	}
	r.depth++
	return true
}

func (r *reader) ascend() { r.depth-- }

// doc is the text of the first comment that has any.
func doc(comments ...*ast.CommentGroup) string {
	for _, comment := range comments {
		if text := strings.TrimSpace(comment.Text()); text != "" {
			return text
		}
	}
	return ""
}

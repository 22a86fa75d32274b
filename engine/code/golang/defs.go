package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// define adds a Def, and makes it the one being read.
func (r *reader) define(name *ast.Ident, whole ast.Node, def outline.Def) int32 {
	def.Name, def.Line = name.Name, r.line(name.Pos())
	def.EndLine = max(def.Line, r.line(whole.End()))
	if name.IsExported() {
		def.Flags |= outline.Public
	}
	r.from = int32(len(r.out.Defs))
	r.out.Defs = append(r.out.Defs, def)
	return r.from
}

func (r *reader) function(decl *ast.FuncDecl) {
	defer r.leave(r.enter())
	def := outline.Def{Kind: outline.Function, Doc: doc(decl.Doc), Signature: r.signature(decl.Pos(), decl.Type.End())}
	if decl.Body == nil {
		def.Flags |= outline.Abstract
	}
	if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, isLinked) {
		def.Flags |= outline.Decorated
	}
	var receiver []*ast.Ident
	if decl.Recv.NumFields() > 0 {
		def.Kind, receiver = outline.Method, decl.Recv.List[0].Names
		name, parameters := typeName(decl.Recv.List[0].Type)
		if name != nil {
			def.Owner = name.Name
		}
		for _, parameter := range parameters {
			r.declare(parameter, local{value: unknown, isType: true})
		}
	}
	index := r.define(decl.Name, decl, def)
	r.typeParameters(decl.Type.TypeParams)
	results := r.parameters(decl.Type)
	if def.Owner != "" {
		results += shape(decl.Type)
		for _, name := range receiver {
			r.declare(name, local{value: def.Owner + "()"})
		}
	}
	r.out.Defs[index].Type = outline.Expr(results)
	if decl.Body != nil {
		r.statements(decl.Body.List)
	}
}

// isLinked reports whether a directive lets C or another package call the function.
func isLinked(comment *ast.Comment) bool {
	return strings.HasPrefix(comment.Text, "//export ") || strings.HasPrefix(comment.Text, "//go:linkname ")
}

func (r *reader) declaration(decl *ast.GenDecl) {
	var shared *ast.CommentGroup // a group's comment is not that of each member
	if len(decl.Specs) == 1 {
		shared = decl.Doc
	}
	previous := unknown
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			r.typeSpec(spec, doc(spec.Doc, shared, spec.Comment))
		case *ast.ValueSpec:
			previous = r.valueSpec(decl.Tok, spec, doc(spec.Doc, shared, spec.Comment), previous)
		}
	}
}

// valueSpec defines variables or constants. A constant with neither type nor value is like the previous one.
func (r *reader) valueSpec(keyword token.Token, spec *ast.ValueSpec, comment, previous string) string {
	end := spec.End()
	if keyword == token.VAR && spec.Type != nil {
		end = spec.Type.End()
	} else if len(spec.Values) > 0 {
		end = beforeBody(spec.Values[0], end)
	}
	signature := keyword.String() + " " + r.signature(spec.Pos(), end)
	first := len(r.out.Defs)
	for _, name := range spec.Names {
		if name.Name != "_" {
			r.define(name, spec, outline.Def{Kind: outline.Variable, Doc: comment, Signature: signature})
		}
	}
	if r.from = int32(first); first == len(r.out.Defs) {
		r.from = 0
	}
	for i, value := range r.specValues(spec) {
		if spec.Type != nil || len(spec.Values) > 0 {
			previous = value
		}
		if spec.Names[i].Name != "_" {
			r.out.Defs[first].Type = outline.Expr(previous)
			first++
		}
	}
	return previous
}

// beforeBody is where a value's braces or arguments open, or else end.
func beforeBody(value ast.Expr, end token.Pos) token.Pos {
	switch value := value.(type) {
	case *ast.FuncLit:
		return value.Type.End()
	case *ast.CompositeLit:
		return value.Lbrace
	case *ast.CallExpr:
		if slices.ContainsFunc(value.Args, func(e ast.Expr) bool { return beforeBody(e, end) != end }) {
			return value.Lparen
		}
	case *ast.UnaryExpr:
		return beforeBody(value.X, end)
	}
	return end
}

func (r *reader) typeSpec(spec *ast.TypeSpec, comment string) {
	defer r.leave(r.enter())
	kind, end := outline.Alias, spec.End()
	var members *ast.FieldList
	switch body := spec.Type.(type) {
	case *ast.StructType:
		kind, members, end = outline.Struct, body.Fields, body.Fields.Opening
	case *ast.InterfaceType:
		kind, members, end = outline.Interface, body.Methods, body.Methods.Opening
	}
	index := r.define(spec.Name, spec, outline.Def{Kind: kind, Doc: comment, Signature: "type " + r.signature(spec.Pos(), end)})
	r.typeParameters(spec.TypeParams)
	if members == nil {
		r.out.Defs[index].Type = outline.Expr(r.instance(spec.Type))
		return
	}
	for _, member := range members.List {
		r.from = index
		r.member(index, member)
	}
}

// member defines the fields, interface method or embedded type on one line of a type.
func (r *reader) member(parent int32, field *ast.Field) {
	def := outline.Def{Kind: outline.Field, Parent: parent, Doc: doc(field.Doc, field.Comment), Signature: r.signature(field.Pos(), field.Type.End())}
	inInterface := r.out.Defs[parent].Kind == outline.Interface
	names := field.Names
	if len(names) == 0 {
		value := r.instance(field.Type)
		name, _ := typeName(field.Type)
		if base, named := strings.CutSuffix(value, "()"); named && name != nil {
			r.out.Defs[parent].Bases = append(r.out.Defs[parent].Bases, outline.Expr(base))
		}
		if name == nil || inInterface {
			return
		}
		names = []*ast.Ident{name}
	}
	for _, name := range names {
		if method, ok := field.Type.(*ast.FuncType); ok && inInterface {
			def.Kind, def.Flags = outline.Method, outline.Abstract
			index := r.define(name, field, def)
			r.out.Defs[index].Type = outline.Expr(r.results(method) + shape(method))
		} else if name.Name != "_" {
			index := r.define(name, field, def)
			r.out.Defs[index].Type = outline.Expr(r.instance(field.Type))
		}
	}
}

// signature is a declaration on one line, as gofmt would have left it.
func (r *reader) signature(from, to token.Pos) string {
	return strings.ReplaceAll(strings.ReplaceAll(r.text(from, to, maxSignature), "( ", "("), ", )", ")")
}

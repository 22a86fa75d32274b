package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"mesh/engine/code/outline"
)

// define adds a Def, makes it the current one, and returns its place.
func (r *reader) define(name *ast.Ident, whole ast.Node, def outline.Def) int32 {
	def.Name = name.Name
	def.Line = r.line(name.Pos())
	def.EndLine = max(def.Line, r.line(whole.End()))
	if name.IsExported() {
		def.Flags |= outline.Public
	}
	r.current = int32(len(r.file.Defs))
	r.file.Defs = append(r.file.Defs, def)
	return r.current
}

func (r *reader) function(decl *ast.FuncDecl) {
	r.openScope()
	defer r.closeScope()
	def := outline.Def{Kind: outline.Function, Doc: docText(decl.Doc), Signature: r.signature(decl.Pos(), decl.Type.End())}
	if decl.Body == nil {
		def.Flags |= outline.Abstract
	}
	if decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, isLinkDirective) {
		def.Flags |= outline.Decorated
	}
	var receiverNames []*ast.Ident
	isGeneric := decl.Type.TypeParams != nil
	if decl.Recv.NumFields() > 0 {
		receiver := decl.Recv.List[0]
		receiverNames = receiver.Names
		def.Kind = outline.Method
		owner, typeParameters := typeName(receiver.Type)
		if owner != nil {
			def.Owner = owner.Name
		}
		isGeneric = len(typeParameters) > 0
		for i, parameter := range typeParameters {
			r.declare(parameter, local{value: unknown, isType: true, parameter: i + 1})
		}
	}

	index := r.define(decl.Name, decl, def)
	r.typeParameters(decl.Type.TypeParams)
	var results string
	if isGeneric {
		results = r.declaredResults(decl.Type)
	}
	results = cmp.Or(results, r.parameters(decl.Type))
	if def.Owner != "" {
		results += signatureDigest(decl.Type)
		for _, name := range receiverNames {
			r.declare(name, local{value: def.Owner + "()"})
		}
	}
	r.file.Defs[index].Type = outline.Expr(results)

	if decl.Body != nil {
		r.statements(decl.Body.List)
	}
}

// isLinkDirective reports whether a comment lets C or another package call the function.
func isLinkDirective(comment *ast.Comment) bool {
	return strings.HasPrefix(comment.Text, "//export ") || strings.HasPrefix(comment.Text, "//go:linkname ")
}

// declaration defines what a type, var or const declaration at the top level names.
func (r *reader) declaration(decl *ast.GenDecl) {
	var shared *ast.CommentGroup // a group's comment is not that of each member
	if len(decl.Specs) == 1 {
		shared = decl.Doc
	}
	previous := unknown
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			r.typeSpec(spec, docText(spec.Doc, shared, spec.Comment))
		case *ast.ValueSpec:
			previous = r.valueSpec(decl.Tok, spec, docText(spec.Doc, shared, spec.Comment), previous)
		}
	}
}

// valueSpec defines the variables or constants of one line, and returns the last one's value.
// A constant with neither type nor value is like the previous one.
func (r *reader) valueSpec(keyword token.Token, spec *ast.ValueSpec, comment, previous string) string {
	end := spec.End()
	if keyword == token.VAR && spec.Type != nil {
		end = spec.Type.End()
	} else if len(spec.Values) > 0 {
		end = beforeBody(spec.Values[0], end)
	}
	signature := keyword.String() + " " + r.signature(spec.Pos(), end)

	first := len(r.file.Defs)
	for _, name := range spec.Names {
		if name.Name != "_" {
			r.define(name, spec, outline.Def{Kind: outline.Variable, Doc: comment, Signature: signature})
		}
	}

	// What the values use counts for the first name, or for the file if all names are blank.
	r.current = 0
	if first < len(r.file.Defs) {
		r.current = int32(first)
	}
	next := first
	for i, value := range r.specValues(spec) {
		if spec.Type != nil || len(spec.Values) > 0 {
			previous = value
		}
		if spec.Names[i].Name != "_" {
			r.file.Defs[next].Type = outline.Expr(previous)
			next++
		}
	}
	return previous
}

// beforeBody finds where to cut a value short for a signature: where its braces open, or the arguments
// that hold some. A value without braces goes on to end.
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
	r.openScope()
	defer r.closeScope()
	kind := outline.Alias
	var members *ast.FieldList
	switch body := spec.Type.(type) {
	case *ast.StructType:
		kind = outline.Struct
		members = body.Fields
	case *ast.InterfaceType:
		kind = outline.Interface
		members = body.Methods
	}
	end := spec.End()
	if members != nil {
		end = members.Opening
	}

	signature := "type " + r.signature(spec.Pos(), end)
	index := r.define(spec.Name, spec, outline.Def{Kind: kind, Doc: comment, Signature: signature})
	r.typeParameters(spec.TypeParams)
	r.marksParameters = true
	defer func() { r.marksParameters = false }()
	if members == nil {
		r.file.Defs[index].Type = outline.Expr(r.instance(spec.Type))
		return
	}
	for _, member := range members.List {
		r.current = index
		r.member(index, member)
	}
}

// member defines the fields, interface method or embedded type on one line of a type.
func (r *reader) member(parent int32, field *ast.Field) {
	inInterface := r.file.Defs[parent].Kind == outline.Interface
	names := field.Names
	if len(names) == 0 {
		name := r.embeddedType(parent, field.Type)
		if name == nil || inInterface {
			return
		}
		names = []*ast.Ident{name} // in a struct, it is a field too
	}

	def := outline.Def{
		Kind:      outline.Field,
		Parent:    parent,
		Doc:       docText(field.Doc, field.Comment),
		Signature: r.signature(field.Pos(), field.Type.End()),
	}
	function, isFunction := field.Type.(*ast.FuncType)
	for _, name := range names {
		switch {
		case isFunction && inInterface:
			def.Kind = outline.Method
			def.Flags = outline.Abstract
			index := r.define(name, field, def)
			r.file.Defs[index].Type = outline.Expr(r.results(function) + signatureDigest(function))
		case name.Name != "_":
			index := r.define(name, field, def)
			r.file.Defs[index].Type = outline.Expr(r.instance(field.Type))
		}
	}
}

// embeddedType adds a type to the bases of the one that embeds it. It returns its name, if it has one.
func (r *reader) embeddedType(parent int32, e ast.Expr) *ast.Ident {
	base, isNamed := strings.CutSuffix(r.instance(e), "()")
	name, _ := typeName(e)
	if isNamed && name != nil {
		r.file.Defs[parent].Bases = append(r.file.Defs[parent].Bases, outline.Expr(base))
	}
	return name
}

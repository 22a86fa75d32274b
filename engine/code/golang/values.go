package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"mesh/engine/code/outline"
)

// value returns the Expr of an expression. On the way it notes the names that the expression uses.
func (r *reader) value(e ast.Expr) string {
	if e == nil || !r.descend() {
		return unknown
	}
	defer r.ascend()
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		target, name := r.named(e)
		// A member of an anonymous type has no Def.
		if name != nil && !strings.Contains(target, "{") {
			r.addRef(outline.Uses, target, name.Pos())
		}
		return target
	case *ast.BasicLit:
		return basic
	case *ast.CallExpr:
		return r.call(e)
	case *ast.CompositeLit:
		return r.literal(e, unknown)
	case *ast.FuncLit:
		r.openScope()
		defer r.closeScope()
		results := r.parameters(e.Type)
		r.statements(e.Body.List)
		return collection(results)
	case *ast.ParenExpr:
		return r.value(e.X)
	case *ast.StarExpr:
		return r.value(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return element(r.value(e.X))
		}
		return r.value(e.X)
	case *ast.BinaryExpr:
		left := r.value(e.X)
		right := r.value(e.Y)
		if left == basic {
			return right
		}
		return left
	case *ast.IndexExpr:
		r.value(e.Index)
		return element(r.value(e.X))
	case *ast.IndexListExpr:
		r.values(e.Indices...)
		return r.value(e.X)
	case *ast.SliceExpr:
		r.values(e.Low, e.High, e.Max)
		return r.value(e.X)
	case *ast.TypeAssertExpr:
		value := r.value(e.X)
		if e.Type == nil { // x.(type)
			return value
		}
		return r.instance(e.Type)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return collection(r.instance(e)) // in a conversion, a type acts as a function that returns an instance
	}
	return unknown
}

func (r *reader) values(list ...ast.Expr) {
	for _, e := range list {
		r.value(e)
	}
}

// named returns the Expr of e. If that may mean a Def it also returns the name that it ends in, whose use the caller notes.
func (r *reader) named(e ast.Expr) (string, *ast.Ident) {
	switch e := e.(type) {
	case *ast.Ident:
		l, isLocal := r.locals[e.Name]
		switch {
		case l.isType:
			return collection(l.value), nil
		case isLocal:
			return l.value, nil
		case isPredeclared(e.Name):
			return e.Name, nil
		}
		return e.Name, e
	case *ast.SelectorExpr:
		operand := r.operand(e.X)
		if len(operand)+len(e.Sel.Name) >= maxExpr {
			operand = unknown
		}
		return operand + "." + e.Sel.Name, e.Sel
	}
	return r.value(e), nil
}

// operand is the value before a dot. A package's name there does not count as a use.
func (r *reader) operand(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok && r.imported[name.Name] {
		value, _ := r.named(e)
		return value
	}
	return r.value(e)
}

// call returns the Expr of a call's result.
func (r *reader) call(call *ast.CallExpr) string {
	callee := ast.Unparen(call.Fun)
	var typeArguments []ast.Expr // or the index of a function in a collection
	switch generic := callee.(type) {
	case *ast.IndexExpr:
		typeArguments = []ast.Expr{generic.Index}
		callee = generic.X
	case *ast.IndexListExpr:
		typeArguments = generic.Indices
		callee = generic.X
	}
	target, name := r.named(callee)
	if name != nil {
		r.addRef(outline.Calls, target, name.Pos())
	}

	if len(call.Args) > 0 && (target == "make" || target == "new") {
		r.values(call.Args[1:]...)
		return r.instance(call.Args[0])
	}
	if len(call.Args) > 0 && returnsLikeFirstArgument(target) {
		r.values(call.Args[1:]...)
		return r.value(call.Args[0])
	}

	r.values(call.Args...)
	if typeArguments != nil {
		target = r.withArguments(target, typeArguments)
	}
	if _, indexed := ast.Unparen(call.Fun).(*ast.IndexExpr); indexed {
		target = element(target)
	}
	return withStep(target, "()")
}

// returnsLikeFirstArgument lists the generic functions whose result has the same Expr as their first argument.
func returnsLikeFirstArgument(function string) bool {
	switch function {
	case "append", "cmp.Or", "maps.Clone", "sync.OnceValue", "sync.OnceValues",
		"slices.Backward", "slices.Clone", "slices.Collect", "slices.Concat", "slices.SortedFunc", "slices.Values":
		return true
	}
	return false
}

// literal returns the Expr of a composite literal. One that names no type has the value that its place implies.
func (r *reader) literal(literal *ast.CompositeLit, implied string) string {
	if !r.descend() {
		return unknown
	}
	defer r.ascend()

	var value string
	switch literal.Type.(type) {
	case nil:
		value = implied
	case *ast.Ident, *ast.SelectorExpr:
		target, name := r.named(literal.Type)
		if name != nil {
			r.addRef(outline.Calls, target, name.Pos())
		}
		value = withStep(target, "()")
	default:
		value = r.instance(literal.Type)
	}

	for _, item := range literal.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			r.literalKey(pair.Key, value)
			item = pair.Value
		}
		if inner, ok := item.(*ast.CompositeLit); ok {
			r.literal(inner, element(value))
		} else {
			r.value(item)
		}
	}
	return value
}

// literalKey notes what a key in a literal uses. It is a value in a map or slice, and a field's name in a struct.
func (r *reader) literalKey(key ast.Expr, literal string) {
	field, isName := key.(*ast.Ident)
	switch {
	case !isName || isCollection(literal):
		r.value(key)
	case literal != unknown && !strings.Contains(literal, "{"):
		r.addRef(outline.Uses, literal+"."+field.Name, field.Pos())
	}
}

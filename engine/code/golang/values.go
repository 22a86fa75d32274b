package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"mesh/engine/code/outline"
)

// value notes the names that an expression uses, and gives its Expr.
func (r *reader) value(e ast.Expr) string {
	if e == nil || !r.descend() {
		return unknown
	}
	defer r.ascend()
	switch e := e.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		target, name := r.named(e)
		// A member of an unknown value could be anything, and that of a record has no Def.
		if name != nil && target[0] != '?' && !strings.Contains(target, "{") {
			r.refer(outline.Uses, target, name.Pos())
		}
		return target
	case *ast.BasicLit:
		return basic
	case *ast.CallExpr:
		return r.call(e)
	case *ast.CompositeLit:
		return r.literal(e, unknown)
	case *ast.FuncLit:
		defer r.leave(r.enter())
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
		left, right := r.value(e.X), r.value(e.Y)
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
		if value := r.value(e.X); e.Type == nil {
			return value
		}
		return r.instance(e.Type)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return collection(r.instance(e)) // converting to it is a call
	}
	return unknown
}

func (r *reader) values(list ...ast.Expr) {
	for _, e := range list {
		r.value(e)
	}
}

// named gives the Expr of e and, if that may mean a Def, the name that it ends in. Noting this use is left to the caller.
func (r *reader) named(e ast.Expr) (string, *ast.Ident) {
	switch e := e.(type) {
	case *ast.Ident:
		l, isLocal := r.byName[e.Name]
		switch {
		case l.isType:
			return collection(l.value), nil
		case isLocal:
			return l.value, nil
		case predeclared(e.Name):
			return e.Name, nil
		}
		return e.Name, e
	case *ast.SelectorExpr:
		holder := r.holder(e.X)
		if len(holder)+len(e.Sel.Name) >= maxExpr {
			holder = unknown
		}
		return holder + "." + e.Sel.Name, e.Sel
	}
	return r.value(e), nil
}

// holder is the value before a dot. A package there is no use of a Def.
func (r *reader) holder(e ast.Expr) string {
	if name, ok := e.(*ast.Ident); ok && r.imported[name.Name] {
		value, _ := r.named(e)
		return value
	}
	return r.value(e)
}

func (r *reader) call(call *ast.CallExpr) string {
	callee := ast.Unparen(call.Fun)
	switch generic := callee.(type) {
	case *ast.IndexExpr:
		r.value(generic.Index)
		callee = generic.X
	case *ast.IndexListExpr:
		r.values(generic.Indices...)
		callee = generic.X
	}
	target, name := r.named(callee)
	if name != nil {
		r.referCall(call, target, name.Pos())
	}
	if len(call.Args) > 0 {
		switch target {
		case "make", "new":
			r.values(call.Args[1:]...)
			return r.instance(call.Args[0])
		case "append", "cmp.Or", "maps.Clone", "slices.Backward", "slices.Clone", "slices.Collect", "slices.Concat",
			"slices.SortedFunc", "slices.Values", "sync.OnceValue", "sync.OnceValues": // their results are like their first arguments
			r.values(call.Args[1:]...)
			return r.value(call.Args[0])
		}
	}
	r.values(call.Args...)
	if _, indexed := ast.Unparen(call.Fun).(*ast.IndexExpr); indexed {
		target = element(target)
	}
	return step(target, "()")
}

// referCall keeps each call that starts with a string, since it may declare a route.
func (r *reader) referCall(call *ast.CallExpr, target string, at token.Pos) {
	if len(call.Args) > 0 {
		if first, ok := call.Args[0].(*ast.BasicLit); ok && first.Kind == token.STRING {
			r.out.Refs = append(r.out.Refs, outline.Ref{From: r.from, Line: r.line(at), Kind: outline.Calls, Target: outline.Expr(target), Every: true})
			return
		}
	}
	r.refer(outline.Calls, target, at)
}

// literal reads a composite literal, which is the implied value if it names no type.
func (r *reader) literal(literal *ast.CompositeLit, value string) string {
	if !r.descend() {
		return unknown
	}
	defer r.ascend()
	switch literal.Type.(type) {
	case nil:
	case *ast.Ident, *ast.SelectorExpr:
		target, name := r.named(literal.Type)
		if name != nil {
			r.refer(outline.Calls, target, name.Pos())
		}
		value = step(target, "()")
	default:
		value = r.instance(literal.Type)
	}
	for _, item := range literal.Elts {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			item = pair.Value
			if field, ok := pair.Key.(*ast.Ident); !ok || isCollection(value) {
				r.value(pair.Key)
			} else if value != unknown && !strings.Contains(value, "{") {
				r.refer(outline.Uses, value+"."+field.Name, field.Pos())
			}
		}
		if inner, ok := item.(*ast.CompositeLit); ok {
			r.literal(inner, element(value))
		} else {
			r.value(item)
		}
	}
	return value
}

package golang

import (
	"go/ast"
	"hash/crc32"
	"strconv"
	"strings"
)

// instance notes the types that a type names, and gives the Expr of a value that has it.
func (r *reader) instance(e ast.Expr) string {
	if !r.descend() {
		return unknown
	}
	defer r.ascend()
	switch e := e.(type) {
	case *ast.Ident:
		if l, ok := r.byName[e.Name]; ok {
			return l.value
		}
		if e.Name == "any" {
			return unknown
		}
		return step(r.value(e), "()")
	case *ast.SelectorExpr:
		return step(r.value(e), "()")
	case *ast.StarExpr:
		return r.instance(e.X)
	case *ast.ParenExpr:
		return r.instance(e.X)
	case *ast.Ellipsis:
		return collection(r.instance(e.Elt))
	case *ast.ArrayType:
		r.value(e.Len)
		return collection(r.instance(e.Elt))
	case *ast.ChanType:
		return collection(r.instance(e.Value))
	case *ast.MapType:
		return r.keyed(e.Key, e.Value)
	case *ast.FuncType:
		return collection(r.results(e))
	case *ast.IndexExpr:
		generic, argument := r.instance(e.X), r.instance(e.Index)
		switch generic {
		case "iter.Seq()":
			return collection(argument)
		case "atomic.Pointer()":
			return bounded("{Load:[" + argument + "]}")
		}
		return generic
	case *ast.IndexListExpr:
		generic := r.instance(e.X)
		if generic == "iter.Seq2()" && len(e.Indices) == 2 {
			return r.keyed(e.Indices[0], e.Indices[1])
		}
		for _, argument := range e.Indices {
			r.instance(argument)
		}
		return generic
	case *ast.StructType:
		return r.record(e.Fields)
	case *ast.InterfaceType:
		return r.record(e.Methods)
	}
	return r.value(e)
}

func (r *reader) keyed(key, value ast.Expr) string {
	k := r.instance(key)
	return collection(r.instance(value) + "," + k)
}

// record describes a type that has no Def by those of its members that can lead to one.
func (r *reader) record(members *ast.FieldList) string {
	var parts []string
	for _, member := range members.List {
		value := r.instance(member.Type)
		if predeclared(strings.Trim(value, "[]()?")) {
			continue
		}
		if name, _ := typeName(member.Type); name != nil && len(member.Names) == 0 {
			parts = append(parts, name.Name+":"+value, ":"+value)
		}
		for _, name := range member.Names {
			parts = append(parts, name.Name+":"+value)
		}
	}
	return bounded("{" + strings.Join(parts, ",") + "}")
}

// results is what a function type returns, without its parameters coming into scope.
func (r *reader) results(function *ast.FuncType) string {
	defer r.leave(r.enter())
	return r.parameters(function)
}

// parameters declares a function's parameters and named results, and gives what it returns.
func (r *reader) parameters(function *ast.FuncType) string {
	// A parameter may hide a package that later ones name, so all types are read first.
	names, values := r.fields(function.Params)
	resultNames, results := r.fields(function.Results)
	values = append(values, results...)
	for i, name := range append(names, resultNames...) {
		r.declare(name, local{value: values[i]})
	}
	return bounded(strings.Join(results, ","))
}

// fields gives a name, which may be nil, and a value for each entry of a list.
func (r *reader) fields(list *ast.FieldList) (names []ast.Expr, values []string) {
	if list == nil {
		return nil, nil
	}
	for _, field := range list.List {
		value := r.instance(field.Type)
		if len(field.Names) == 0 {
			names, values = append(names, nil), append(values, value)
		}
		for _, name := range field.Names {
			names, values = append(names, name), append(values, value)
		}
	}
	return names, values
}

// typeParameters lets each one stand for its constraint.
func (r *reader) typeParameters(list *ast.FieldList) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		for _, name := range field.Names {
			r.declare(name, local{value: unknown, isType: true})
		}
	}
	names, constraints := r.fields(list)
	for i, name := range names {
		if constraints[i] != "comparable()" {
			r.declare(name, local{value: constraints[i], isType: true})
		}
	}
}

// typeName finds the T and its arguments in a receiver or embedded type such as *p.T[K, V].
func typeName(e ast.Expr) (name *ast.Ident, arguments []ast.Expr) {
	for {
		switch t := ast.Unparen(e).(type) {
		case *ast.Ident:
			return t, arguments
		case *ast.SelectorExpr:
			return t.Sel, arguments
		case *ast.StarExpr:
			e = t.X
		case *ast.IndexExpr:
			e, arguments = t.X, []ast.Expr{t.Index}
		case *ast.IndexListExpr:
			e, arguments = t.X, t.Indices
		default:
			return nil, nil
		}
	}
}

// shape is a digest of the type names in a method's signature, the same whichever package spells them.
func shape(method *ast.FuncType) string {
	var names []byte
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			for range max(1, len(node.Names)) {
				if names = append(names, ','); len(names) < maxSignature {
					ast.Inspect(node.Type, visit)
				}
			}
			return false
		case *ast.SelectorExpr:
			names = append(names, node.Sel.Name...)
			return false
		case *ast.Ident:
			if node.Name != "any" { // which is also spelled interface{}
				names = append(names, node.Name...)
			}
		}
		return true
	}
	ast.Inspect(method, visit)
	return ";" + strconv.FormatUint(uint64(crc32.ChecksumIEEE(names)), 36)
}

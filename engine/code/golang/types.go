package golang

import (
	"go/ast"
	"hash/crc32"
	"strconv"
	"strings"
)

// instance returns the Expr of a value of some type. On the way it notes the uses of the types that this one names.
func (r *reader) instance(e ast.Expr) string {
	if !r.descend() {
		return unknown
	}
	defer r.ascend()
	switch e := e.(type) {
	case *ast.Ident:
		if l, ok := r.locals[e.Name]; ok {
			return r.instanceOfLocal(l)
		}
		if e.Name == "any" {
			return unknown
		}
		return withStep(r.value(e), "()")
	case *ast.SelectorExpr:
		return withStep(r.value(e), "()")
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
		return r.mapOf(e.Key, e.Value)
	case *ast.FuncType:
		return collection(r.results(e))
	case *ast.IndexExpr:
		return r.generic(e.X, e.Index)
	case *ast.IndexListExpr:
		return r.generic(e.X, e.Indices...)
	case *ast.StructType:
		return r.anonymousType(e.Fields)
	case *ast.InterfaceType:
		return r.anonymousType(e.Methods)
	}
	return r.value(e)
}

// generic is instance for a type with arguments. It knows what the standard library's iterators and pointers hold.
func (r *reader) generic(base ast.Expr, arguments ...ast.Expr) string {
	value := r.instance(base)
	switch {
	case value == "iter.Seq()" && len(arguments) == 1:
		return collection(r.instance(arguments[0]))
	case value == "iter.Seq2()" && len(arguments) == 2:
		return r.mapOf(arguments[0], arguments[1])
	case value == "atomic.Pointer()" && len(arguments) == 1:
		return bounded("{Load:[" + r.instance(arguments[0]) + "]}")
	}
	name, isInstance := strings.CutSuffix(value, "()")
	if !isInstance {
		name = unknown
	}
	return withStep(r.withArguments(name, arguments), "()")
}

func (r *reader) mapOf(keyType, valueType ast.Expr) string {
	key := r.instance(keyType)
	value := r.instance(valueType)
	return collection(value + "," + key)
}

// anonymousType describes a struct or interface that has no Def. It lists only the members that can lead to a Def.
func (r *reader) anonymousType(members *ast.FieldList) string {
	var parts []string
	for _, member := range members.List {
		value := r.instance(member.Type)
		if isPredeclared(strings.Trim(value, "[]()?")) {
			continue
		}
		embedded, _ := typeName(member.Type)
		if embedded != nil && len(member.Names) == 0 {
			parts = append(parts, embedded.Name+":"+value, ":"+value)
		}
		for _, name := range member.Names {
			parts = append(parts, name.Name+":"+value)
		}
	}
	return bounded("{" + strings.Join(parts, ",") + "}")
}

// results is what a function type returns, without its parameters coming into scope.
func (r *reader) results(function *ast.FuncType) string {
	r.openScope()
	defer r.closeScope()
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
			names = append(names, nil)
			values = append(values, value)
		}
		for _, name := range field.Names {
			names = append(names, name)
			values = append(values, value)
		}
	}
	return names, values
}

// typeParameters declares each type parameter as an alias of its constraint.
func (r *reader) typeParameters(list *ast.FieldList) {
	if list == nil {
		return
	}
	// They are declared first without a value, since a constraint may name any of them.
	for _, field := range list.List {
		for _, name := range field.Names {
			r.declare(name, local{value: unknown, isType: true})
		}
	}
	names, constraints := r.fields(list)
	for i, name := range names {
		if constraints[i] == "comparable()" {
			constraints[i] = unknown
		}
		r.declare(name, local{value: constraints[i], isType: true, parameter: i + 1})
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
			e = t.X
			arguments = []ast.Expr{t.Index}
		case *ast.IndexListExpr:
			e = t.X
			arguments = t.Indices
		default:
			return nil, nil
		}
	}
}

// signatureDigest hashes the type names in a method's signature, by which it is matched with an interface's method.
// It leaves out their packages, since each file may spell those differently.
func signatureDigest(method *ast.FuncType) string {
	var names []byte
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			for range max(1, len(node.Names)) {
				names = append(names, ',')
				if len(names) < maxSignature {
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

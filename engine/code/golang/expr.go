package golang

// This file builds the strings that outline.Expr describes.

import "strings"

const (
	unknown = "?"
	basic   = "int()" // stands for any value of a predeclared type
)

// bounded gives up on an Expr that has grown too long.
func bounded(expr string) string {
	if len(expr) > maxExpr {
		return unknown
	}
	return expr
}

// withStep adds a step, such as "()" or "[]", to an Expr.
func withStep(expr, step string) string {
	if expr == unknown {
		return unknown
	}
	return bounded(expr + step)
}

// collection is the Expr of a slice, array or channel of some value. It also stands for a function that returns the value.
func collection(of string) string {
	if of == "" {
		of = unknown
	}
	return bounded("[" + of + "]")
}

func isCollection(expr string) bool {
	return expr[0] == '[' && strings.HasSuffix(expr, "]") && !strings.HasSuffix(expr, "[]")
}

// element is the Expr of an element of a collection.
func element(expr string) string {
	if isCollection(expr) && !strings.Contains(expr, ",") {
		return expr[1 : len(expr)-1]
	}
	return withStep(expr, "[]")
}

// isPredeclared reports whether Go itself declares a name.
// It leaves out those that packages often declare for themselves, such as min, max and print.
func isPredeclared(name string) bool {
	switch name {
	case "_", "nil", "true", "false", "iota", "any", "bool", "byte", "comparable", "error", "rune", "string", "uintptr",
		"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "float32", "float64",
		"append", "cap", "len", "make", "new", "panic", "recover":
		return true
	}
	return false
}

package golang

import "strings"

const (
	unknown = "?"
	basic   = "int()" // stands for any value of a predeclared type
)

func bounded(expr string) string {
	if len(expr) > maxExpr {
		return unknown
	}
	return expr
}

func step(expr, next string) string {
	if expr == unknown {
		return unknown
	}
	return bounded(expr + next)
}

// collection also describes a function, by its results.
func collection(of string) string {
	if of == "" {
		of = unknown
	}
	return bounded("[" + of + "]")
}

func isCollection(expr string) bool {
	return expr[0] == '[' && strings.HasSuffix(expr, "]") && !strings.HasSuffix(expr, "[]")
}

func element(expr string) string {
	if isCollection(expr) && !strings.Contains(expr, ",") {
		return expr[1 : len(expr)-1]
	}
	return step(expr, "[]")
}

// predeclared leaves out the names that packages often declare for themselves, such as min, max and print.
func predeclared(name string) bool {
	switch name {
	case "_", "nil", "true", "false", "iota", "any", "bool", "byte", "comparable", "error", "rune", "string", "uintptr",
		"int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "float32", "float64",
		"append", "cap", "len", "make", "new", "panic", "recover":
		return true
	}
	return false
}

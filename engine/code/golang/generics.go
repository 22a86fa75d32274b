package golang

import (
	"go/ast"
	"strconv"
	"strings"
)

// withArguments adds type arguments to the Expr of a generic type or function, if any of them can lead to a Def.
func (r *reader) withArguments(generic string, arguments []ast.Expr) string {
	values := make([]string, len(arguments))
	matters := false
	for i, argument := range arguments {
		values[i] = r.instance(argument)
		if strings.Contains(values[i], "{") {
			values[i] = unknown
		}
		name := strings.Trim(values[i], "[]()?")
		matters = matters || name != "" && !isPredeclared(name)
	}
	instantiated := generic + "#[" + strings.Join(values, ",") + "]"
	if !matters || generic[0] == '[' || generic[0] == '?' || len(instantiated) > maxExpr/2 {
		return generic
	}
	return instantiated
}

// declaredResults is what a generic function returns, with its type parameters marked.
func (r *reader) declaredResults(function *ast.FuncType) string {
	r.marksParameters = true
	defer func() { r.marksParameters = false }()
	return r.results(function)
}

// instanceOfLocal is the value of a type that is declared inside a definition.
func (r *reader) instanceOfLocal(l local) string {
	if r.marksParameters && l.parameter > 0 {
		return l.value + "#T" + strconv.Itoa(l.parameter)
	}
	return l.value
}

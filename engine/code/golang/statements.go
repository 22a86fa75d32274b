package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

func (r *reader) statements(list []ast.Stmt) {
	for _, s := range list {
		r.statement(s)
	}
}

func (r *reader) statement(s ast.Stmt) {
	if s == nil || !r.descend() {
		return
	}
	defer r.ascend()
	switch s := s.(type) {
	case *ast.ExprStmt:
		r.value(s.X)
	case *ast.AssignStmt:
		r.assignment(s)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			r.localDeclaration(decl)
		}
	case *ast.ReturnStmt:
		r.values(s.Results...)
	case *ast.GoStmt:
		r.value(s.Call)
	case *ast.DeferStmt:
		r.value(s.Call)
	case *ast.SendStmt:
		r.values(s.Chan, s.Value)
	case *ast.IncDecStmt:
		r.value(s.X)
	case *ast.LabeledStmt:
		r.statement(s.Stmt)
	default:
		r.compound(s)
	}
}

func (r *reader) assignment(s *ast.AssignStmt) {
	values := r.assigned(len(s.Lhs), s.Rhs)
	for i, left := range s.Lhs {
		if s.Tok == token.DEFINE {
			r.declare(left, local{value: values[i]})
		} else {
			r.value(left)
		}
	}
}

// compound reads a statement that has a scope of its own.
func (r *reader) compound(s ast.Stmt) {
	r.openScope()
	defer r.closeScope()
	switch s := s.(type) {
	case *ast.BlockStmt:
		r.statements(s.List)
	case *ast.IfStmt:
		r.statement(s.Init)
		r.value(s.Cond)
		r.statement(s.Body)
		r.statement(s.Else)
	case *ast.ForStmt:
		r.statement(s.Init)
		r.value(s.Cond)
		r.statement(s.Post)
		r.statement(s.Body)
	case *ast.RangeStmt:
		over := r.value(s.X)
		if s.Tok == token.DEFINE {
			// Taking a slice's index for its element does no harm, as an int has no members.
			r.declare(s.Key, local{value: withStep(over, "[]#1")})
			r.declare(s.Value, local{value: element(over)})
		} else {
			r.values(s.Key, s.Value)
		}
		r.statement(s.Body)
	case *ast.SwitchStmt:
		r.statement(s.Init)
		r.value(s.Tag)
		r.statement(s.Body)
	case *ast.TypeSwitchStmt:
		r.statement(s.Init)
		r.typeSwitch(s)
	case *ast.SelectStmt:
		r.statement(s.Body)
	case *ast.CaseClause:
		r.values(s.List...)
		r.statements(s.Body)
	case *ast.CommClause:
		r.statement(s.Comm)
		r.statements(s.Body)
	}
}

// typeSwitch narrows the variable in each case that names one type.
func (r *reader) typeSwitch(s *ast.TypeSwitchStmt) {
	var name ast.Expr
	whole := unknown
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		name = assign.Lhs[0]
		whole = r.value(assign.Rhs[0])
	} else {
		r.statement(s.Assign)
	}

	for _, statement := range s.Body.List {
		clause, ok := statement.(*ast.CaseClause)
		if !ok {
			continue
		}
		r.openScope()
		value := whole
		for _, option := range clause.List {
			narrowed := r.instance(option)
			if len(clause.List) == 1 && narrowed != "nil()" {
				value = narrowed
			}
		}
		r.declare(name, local{value: value})
		r.statements(clause.Body)
		r.closeScope()
	}
}

func (r *reader) localDeclaration(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, value := range r.specValues(spec) {
				r.declare(spec.Names[i], local{value: value})
			}
		case *ast.TypeSpec:
			// It is declared first without a value, since it may refer to itself.
			r.declare(spec.Name, local{value: unknown, isType: true})
			r.declare(spec.Name, local{value: r.instance(spec.Type), isType: true})
		}
	}
}

// specValues gives the value of each name in a var or const line.
func (r *reader) specValues(spec *ast.ValueSpec) []string {
	values := r.assigned(len(spec.Names), spec.Values)
	if spec.Type != nil {
		return slices.Repeat([]string{r.instance(spec.Type)}, len(values))
	}
	return values
}

// assigned gives the values that the right side of an assignment has for count names.
func (r *reader) assigned(count int, right []ast.Expr) []string {
	values := make([]string, 0, count)
	for _, e := range right {
		values = append(values, r.value(e))
	}

	fromOneCall := false
	if len(right) == 1 {
		_, fromOneCall = ast.Unparen(right[0]).(*ast.CallExpr)
	}
	for i := len(values); i < count; i++ {
		value := basic // the ok of a lookup, assertion or receive
		if fromOneCall {
			value = withStep(values[0], "#"+strconv.Itoa(i))
		}
		values = append(values, value)
	}
	return values[:count]
}

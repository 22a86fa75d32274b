package golang

import "go/ast"

// scopes has the names that are declared in the blocks around the syntax being read.
type scopes struct {
	locals   map[string]local
	shadowed []shadowed // what each declaration replaced, oldest first
	starts   []int      // for each open scope, where its entries in shadowed begin
}

// local is a variable, parameter or type that is declared inside a definition.
type local struct {
	value     string // an Expr; for a type, that of an instance
	isType    bool
	parameter int // its place among the type parameters, from 1
	depth     int // of its scope, from 1
}

// shadowed is what a name meant before it was declared again. That is the zero local if it was none.
type shadowed struct {
	name     string
	previous local
}

func (s *scopes) openScope() { s.starts = append(s.starts, len(s.shadowed)) }

// closeScope gives back their earlier meaning to the names that the innermost scope declared.
func (s *scopes) closeScope() {
	innermost := len(s.starts) - 1
	start := s.starts[innermost]
	for i := len(s.shadowed) - 1; i >= start; i-- {
		entry := s.shadowed[i]
		if entry.previous.depth == 0 {
			delete(s.locals, entry.name)
		} else {
			s.locals[entry.name] = entry.previous
		}
	}
	s.shadowed = s.shadowed[:start]
	s.starts = s.starts[:innermost]
}

// declare adds a name to the innermost scope. It does nothing if e is not a name.
func (s *scopes) declare(e ast.Expr, l local) {
	name, ok := e.(*ast.Ident)
	if !ok || name.Name == "_" {
		return
	}
	l.depth = len(s.starts)

	// A variable that the scope already has keeps its type, as with :=.
	previous := s.locals[name.Name]
	if previous.depth == l.depth && !previous.isType && previous.value != unknown {
		return
	}
	s.shadowed = append(s.shadowed, shadowed{name: name.Name, previous: previous})
	s.locals[name.Name] = l
}

package golang

import "go/ast"

// locals are the names declared in the blocks around the syntax being read.
type locals struct {
	byName map[string]local
	hidden []hidden // what each declaration replaced, oldest first
	block  int      // how many blocks are open
}

type local struct {
	value  string // of a type, an instance
	isType bool
	block  int
}

type hidden struct {
	name string
	was  local
}

// enter opens a block, and returns what leave takes to close it.
func (l *locals) enter() int {
	l.block++
	return len(l.hidden)
}

func (l *locals) leave(mark int) {
	for i := len(l.hidden) - 1; i >= mark; i-- {
		if h := l.hidden[i]; h.was.block == 0 {
			delete(l.byName, h.name)
		} else {
			l.byName[h.name] = h.was
		}
	}
	l.hidden = l.hidden[:mark]
	l.block--
}

// declare does nothing unless e is a name. A variable that the block already has keeps its type, as with :=.
func (l *locals) declare(e ast.Expr, as local) {
	name, ok := e.(*ast.Ident)
	if !ok || name.Name == "_" {
		return
	}
	was := l.byName[name.Name]
	if was.block == l.block && !was.isType && was.value != unknown {
		return
	}
	as.block = l.block
	l.hidden = append(l.hidden, hidden{name.Name, was})
	l.byName[name.Name] = as
}

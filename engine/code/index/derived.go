package index

import (
	"reflect"
	"sync"
)

// Derived gives what work makes of a graph, and works only once for each graph and type of result. Nobody may change the result.
func Derived[T any](g *Graph, work func(*Graph) T) T {
	once, _ := g.derived.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(func() T { return work(g) }))
	return once.(func() T)()
}

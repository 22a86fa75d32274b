package syntax

import "mesh/engine/code/outline"

// fact is one role of one node.
type fact struct {
	role  role
	marks marks
	next  int32 // the node's next fact
	parts [partCount]node
	kind  *outline.Kind
}

// facts are what a query says of a tree's nodes. Each node's are a linked list, in the order in which they were found.
type facts struct {
	all         []fact  // 0 is none
	first, last []int32 // by node: the ends of its list in all
}

// reset empties the facts for a tree of some size, and keeps their memory.
func (fs *facts) reset(nodes int) {
	fs.all = append(fs.all[:0], fact{})
	fs.first = append(fs.first[:0], make([]int32, nodes)...)
	fs.last = append(fs.last[:0], make([]int32, nodes)...)
}

func (fs *facts) add(n node, f fact) {
	added := int32(len(fs.all))
	fs.all = append(fs.all, f)
	if previous := fs.last[n]; previous != 0 {
		fs.all[previous].next = added
	} else {
		fs.first[n] = added
	}
	fs.last[n] = added
}

// of yields the facts about n.
func (fs *facts) of(n node) func(func(*fact) bool) {
	return func(yield func(*fact) bool) {
		for i := fs.first[n]; i != 0; i = fs.all[i].next {
			if !yield(&fs.all[i]) {
				return
			}
		}
	}
}

// find returns the first fact that gives n the role, or nil.
func (fs *facts) find(n node, r role) *fact {
	for f := range fs.of(n) {
		if f.role == r {
			return f
		}
	}
	return nil
}

// has reports whether n has the role.
func (fs *facts) has(n node, r role) bool { return fs.find(n, r) != nil }

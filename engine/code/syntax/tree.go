package syntax

// #include <stdlib.h>
// #include "tree.h"
import "C"

import (
	"iter"
	"sync"
	"unsafe"
)

const (
	parseSeconds = 5 // ten times what the largest sound file takes
	maxDepth     = 500
)

// node is a place in a tree's nodes. 0 is none.
type node = int32

const root node = 1

// tree is a syntax tree, copied out of tree-sitter in one cgo call.
//
// The Go binding makes a cgo call for each question about each node, and calls back into Go for each allocation. With it, parsing
// for a first index would take about twice as long. For Scrapy's 3.1 MB of Python, parsing and reading every node takes 0.37 s
// of CPU time this way and 0.94 s through the binding. The allocator in arena.h also bounds the memory that one file may take.
type tree struct {
	source  string
	code    string // what was parsed: the source, perhaps with parts blanked out
	nodes   []C.flat_node
	partial bool
}

var useOwnAllocator = sync.OnceFunc(func() { C.use_own_allocator() })

// parseTree parses code, and gives up on the rest of it after some seconds. The tree must be closed.
func parseTree(grammar unsafe.Pointer, source, code string, seconds int) *tree {
	useOwnAllocator()
	text := (*C.char)(unsafe.Pointer(unsafe.StringData(code)))
	flat := C.parse_flat(grammar, text, C.uint32_t(len(code)), C.int(seconds), maxDepth)
	return &tree{source: source, code: code, nodes: unsafe.Slice(flat.nodes, flat.count), partial: bool(flat.partial)}
}

func (t *tree) close() { C.free(unsafe.Pointer(unsafe.SliceData(t.nodes))) }

func (t *tree) start(n node) int32 { return int32(t.nodes[n].start) }

func (t *tree) end(n node) int32 { return int32(t.nodes[n].end) }

func (t *tree) line(n node) int32 { return int32(t.nodes[n].line) }

func (t *tree) lastLine(n node) int32 { return max(t.line(n), int32(t.nodes[n].last_line)) }

func (t *tree) symbol(n node) uint16 { return uint16(t.nodes[n].symbol) }

func (t *tree) field(n node) uint16 { return uint16(t.nodes[n].field) }

func (t *tree) text(n node) string { return t.source[t.start(n):t.end(n)] }

// after is the first node past n's descendants: its next sibling, if it has one.
func (t *tree) after(n node) node { return node(t.nodes[n].after) }

func (t *tree) isLeaf(n node) bool { return t.after(n) == n+1 }

// hasField reports whether one of n's children is in the field.
func (t *tree) hasField(n node, field uint16) bool {
	for child := n + 1; child < t.after(n); child = t.after(child) {
		if t.field(child) == field {
			return true
		}
	}
	return false
}

// named tells syntax from punctuation, keywords and comments.
func (t *tree) named(n node) bool { return bool(t.nodes[n].named && !t.nodes[n].extra) }

// children yields n's named children.
func (t *tree) children(n node) iter.Seq[node] {
	return func(yield func(node) bool) {
		for child := n + 1; child < t.after(n); child = t.after(child) {
			if t.named(child) && !yield(child) {
				return
			}
		}
	}
}

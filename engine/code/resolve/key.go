package resolve

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
)

// key is the hash of a qualified name. A definition's key is also the scope of its members, so overloads,
// a prototype and its body, and the parts of a partial class all meet under one.
type key uint64

const golden = 0x9e3779b97f4a7c15

// Each sort of lookup has keys of its own.
const (
	scopeRoot key = (iota + 1) << 56
	byName        // any definition, by its own name alone
	byOwner       // a member declared outside its type, by the type's name and its own
	byShape       // a Go interface's method, by its name and signature
	byDefault     // a file's default export
	byService     // a manifest, by the name that it declares
	byModule      // a file, by its path as imports give it
	byStem        // a file, by the last part or two of that path
	byFolder      // a Go file, by its package
	byImport      // a file's import, by the name that it brings in
	byMethods     // the list of an interface's methods
)

// with extends a key by some text. It takes eight bytes at a time, being most of NewProgram's work,
// and unlike hash/maphash it is the same in every process.
func (k key) with(text string) key {
	k = k.mix(uint64(len(text)))
	for ; len(text) >= 8; text = text[8:] {
		k = k.mix(binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	var tail uint64
	for i := range len(text) {
		tail = tail<<8 | uint64(text[i])
	}
	return k.mix(tail)
}

func (k key) mix(word uint64) key {
	high, low := bits.Mul64(uint64(k)^word, golden)
	return key(high ^ low)
}

// child is the key of a member. Its name may have several parts, with any language's separator.
func (k key) child(name string) key {
	start := 0
	for i := 0; i <= len(name); i++ {
		if i == len(name) || name[i] == '.' || name[i] == ':' || name[i] == '\\' {
			if i > start {
				k = k.with(name[start:i])
			}
			start = i + 1
		}
	}
	return k
}

func (k key) String() string { return strconv.FormatUint(uint64(k), 36) }

// lastPart is the C of a.b.C or a::b::C.
func lastPart(name string) string { return name[strings.LastIndexAny(name, `.:\`)+1:] }

// Place is where a definition is: in the program's files, and in that file's Defs.
type Place struct{ File, Def int32 }

// table is a hash table with many places to a key. It is filled several times quicker than a map of slices.
type table struct {
	heads   []int32 // like each next, one more than a place in entries
	entries []entry
}

type entry struct {
	key  key
	at   Place
	next int32
}

// unlisted, as an entry's next, keeps it from being found.
const unlisted = -1

func newTable(entries []entry) table {
	t := table{make([]int32, 1<<bits.Len(uint(len(entries)))), entries}
	for i := range entries {
		if entries[i].next == unlisted {
			continue
		}
		head := t.head(entries[i].key)
		entries[i].next, *head = *head, int32(i+1)
	}
	return t
}

func (t table) head(k key) *int32 { return &t.heads[k&key(len(t.heads)-1)] }

// all yields a key's places in no useful order.
func (t table) all(k key, yield func(Place) bool) {
	for i := *t.head(k); i != 0; i = t.entries[i-1].next {
		if e := &t.entries[i-1]; e.key == k && !yield(e.at) {
			return
		}
	}
}

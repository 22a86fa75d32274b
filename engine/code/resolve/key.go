package resolve

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"

	"mesh/engine/code/outline"
)

// key is the hash of a qualified name. A definition's key is also the scope of its members.
// Overloads share one key, as do a prototype and its body, and the parts of a partial class.
type key uint64

// Each kind of lookup starts its keys from a seed of its own.
const (
	scopeRoot   key = (iota + 1) << 56
	byName          // any definition, by its own name alone
	byOwner         // a member declared outside its type, by the type's name and its own
	bySignature     // a Go interface's method, by its name and signature
	byDefault       // a file's default export
	byService       // a manifest, by the name that it declares
	byModule        // a file, by its path as imports give it
	byPathEnd       // a file, by the last part or two of that path
	byFolder        // a Go file, by its package
	byImport        // a file's import, by the name that it brings in
	byMethods       // the list of an interface's methods
	byManifest      // a manifest that has mappings, by its path
	byAutouse       // the fixtures that run unasked, by their file
)

// with extends a key by some text. Keys are stored, so unlike hash/maphash it gives the same result in every process.
// It reads eight bytes at a time, because hashing is most of NewProgram's work.
func (k key) with(text string) key {
	k = k.mix(uint64(len(text)))
	for len(text) >= 8 {
		k = k.mix(binary.LittleEndian.Uint64([]byte(text[:8])))
		text = text[8:]
	}
	var tail uint64
	for i := range len(text) {
		tail = tail<<8 | uint64(text[i])
	}
	return k.mix(tail)
}

func (k key) mix(word uint64) key {
	const goldenRatio = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(uint64(k)^word, goldenRatio)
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

// serviceKey treats - and _ alike, as Rust and Python do in the names of packages.
func serviceKey(name string) key { return byService.with(strings.ReplaceAll(name, "-", "_")) }

// signatureKey is the same for a Go method and for the interface methods that it can implement.
func signatureKey(method *outline.Def) key {
	_, digest, _ := strings.Cut(string(method.Type), ";")
	return bySignature.with(method.Name).with(digest)
}

// importKey finds the imports that bring a name into a file. The empty name stands for all of its imports.
func importKey(file *outline.File, name string) key { return byImport.with(file.Path).with(name) }

// lastPart is the C of a.b.C or a::b::C.
func lastPart(name string) string { return name[strings.LastIndexAny(name, `.:\`)+1:] }

// dotted spells a qualified name as an Expr.
func dotted(name string) string {
	name = strings.ReplaceAll(name, "::", ".")
	name = strings.ReplaceAll(name, `\`, ".")
	return strings.TrimLeft(name, ".")
}

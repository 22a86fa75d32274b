// Package outline is what the code map knows of one file, in terms that hold for every language.
package outline

import "strings"

// File is what one file declares and what it refers to. It depends on nothing but the file's path and bytes.
type File struct {
	Path     string // from the top of the work tree, with forward slashes
	Language string // as people write it: "Go", "C++", "Markdown"
	Package  string // the package or namespace that it declares, with dots between its parts
	Defs     []Def  // the file itself first; a parent comes before its members
	Imports  []Import
	Refs     []Ref
	Mappings []Mapping
	Partial  bool // it has syntax errors, or was too deep or slow to read in full
}

// Def is one definition.
type Def struct {
	Name   string
	Kind   Kind
	Parent int32  // the Def around it; at the top level that is 0, the file
	Owner  string // the type that it belongs to, if it is declared outside that: a Go receiver, a Rust impl, the A of C++'s A::b
	Flags  Flags

	Line, EndLine int32 // from 1: the line of its name, and its last line

	Type  Expr   // a field's or variable's value, what a function returns, what an alias stands for
	Bases []Expr // the names of what a type extends, implements, embeds or includes

	Signature string // its declaration without the body, on one line
	Doc       string // its doc comment without the markers; a section's text
}

// Kind is what sort of thing a Def is. The words are shown to users.
type Kind string

const (
	Module    Kind = "file"
	Namespace Kind = "namespace"
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface" // also a trait or protocol
	Enum      Kind = "enum"
	Alias     Kind = "type"
	Function  Kind = "function"
	Method    Kind = "method" // also a constructor
	Macro     Kind = "macro"
	Field     Kind = "field"    // also a property or an enum's member
	Variable  Kind = "variable" // outside any function; also a constant
	Section   Kind = "section"  // of a document, named by its heading
	Route     Kind = "route"    // named like "GET /users/{id}"
	Mount     Kind = "mount"    // puts the routes of the router that it uses below a path, which is its name
	Service   Kind = "service"  // what a manifest declares, named as others import it
)

// IsType reports whether values can have the kind as their type.
func (k Kind) IsType() bool {
	return k == Class || k == Struct || k == Interface || k == Enum || k == Alias
}

// IsCallable reports whether the kind has a body to run.
func (k Kind) IsCallable() bool { return k == Function || k == Method || k == Macro }

// Flags are what else is known of a Def.
type Flags uint8

const (
	Public         Flags = 1 << iota // other packages may use it
	Abstract                         // it has no body here: a prototype, an overload's signature, an interface's method
	Decorated                        // it has a decorator, annotation or attribute, or overrides, so something unseen may call it
	Default                          // it is the file's default export
	Fixture                          // pytest passes its result to the functions that name it
	Autouse                          // it is a fixture that runs for all tests in its reach
	OwnPrefix                        // of a mount: the router was made with this prefix
	ReplacesPrefix                   // of a mount: the router's own prefix does not apply
)

// Import makes names from elsewhere known in a file.
//
//	import a.b as c            {Module: "a.b", As: "c"}
//	from .a import b           {Module: ".a", Name: "b", As: "b"}
//	import a.b.C;              {Module: "a.b", Name: "C", As: "C"}
//	import x from "./a"        {Module: "./a", Name: "default", As: "x"}
//	use a::b::*; using A.B;    {Module: "a::b", Name: "*"}
//	#include "a.h"; require    {Module: "a.h", Name: "*"}
type Import struct {
	Module string // as written
	Name   string // the member taken from it, "*" for all, or empty for the module itself
	As     string // the name that it gets here
	Line   int32
}

// NameOfModule makes up an Import's As for a module that has no name in the code, as in import("./a"). No identifier is spelled so.
func NameOfModule(module string) string {
	return "<" + strings.Map(func(c rune) rune {
		if strings.ContainsRune(".:\\()[]#,;} ", c) {
			return '~' // the others mean something in an Expr
		}
		return c
	}, module) + ">"
}

// Mapping is a manifest's setting that says which file an import means.
type Mapping struct {
	Kind    MappingKind
	Pattern string // of a Path: an import, in which a star stands for any text
	Target  string // as written
}

// MappingKind is what a Mapping's Target is.
type MappingKind uint8

const (
	Path       MappingKind = iota // the file that Pattern means
	BaseFolder                    // where imports start
	Extends                       // a manifest whose settings this one inherits
	Project                       // a manifest that has the settings for some of this one's files
)

// Ref is one use of a name.
type Ref struct {
	From   int32 // the innermost Def around it; for a decorator, the Def that it decorates
	Line   int32
	Kind   RefKind
	Target Expr // ends in the name that is used
}

// RefKind is how a name is used.
type RefKind uint8

const (
	Calls     RefKind = iota // also constructs, or renders as a component
	Uses                     // names a type, or takes a function or variable as a value
	Decorates                // a decorator, annotation or attribute
	Inherits                 // from Def.Bases
	Includes                 // from File.Imports
	Belongs                  // from Def.Owner, or from a route or mount to its router; it resolves like the name of a type
)

// Expr says how a value is reached, with local variables replaced by what they hold. It is a start and then steps.
//
//	start   a name from outside the function | this | super | ? (a value of unknown type) | @name (a fixture)
//	.name   a member, whatever the language's own separator
//	()      the result of calling it; of a type, an instance
//	[]      an element of it
//	#1      the second of several results
//	#P      the first parameter of a function of this type, which is written "{#P:Context()}"
//
// So after `s := store.Open()`, s.Close() refers to "store.Open().Close", and with a parameter `s *store.DB` to "store.DB().Close".
// A Def's Type is the value that it holds or returns: "DB()" for one DB, "[DB()]" for a collection of them, "DB(),?" for two results.
//
// Go needs a little more. A start may be a collection, and "[DB()]" also stands for a function that returns a DB.
// A map is "[Value(),Key()]", and a type without a name is "{field:DB(),:Embedded()}".
// The step "#[A(),B()]" gives type arguments, and "#T1" marks a value as the first type parameter, after its constraint.
// A method's Type ends in ";" and a digest of its signature, by which it is matched with an interface's.
type Expr string

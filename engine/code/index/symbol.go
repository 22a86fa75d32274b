package index

import (
	"cmp"
	"fmt"
	"slices"

	"mesh/engine/code/outline"
)

// Symbol is one definition.
type Symbol struct {
	File *File
	N    int32 // its place in the file's Defs
}

// Def returns the symbol's declaration.
func (s Symbol) Def() *outline.Def { return &s.File.outline().Defs[s.N] }

// Parent is the definition around the symbol. A file is its own parent.
func (s Symbol) Parent() Symbol { return Symbol{s.File, s.Def().Parent} }

// FirstOverload is the first definition in the same place with the same name, which is the one that calls lead to.
func (s Symbol) FirstOverload() Symbol {
	def := s.Def()
	name := s.File.labels[s.N].name
	for i, l := range s.File.labels[:s.N] {
		if l.name != name {
			continue
		}
		other := &s.File.outline().Defs[i]
		if other.Name == def.Name && other.Parent == def.Parent && other.Owner == def.Owner && other.Kind == def.Kind {
			return Symbol{s.File, int32(i)}
		}
	}
	return s
}

// Name is qualified by the types around the symbol, as in Server.Close. A file's name is its path.
func (s Symbol) Name() string {
	def := s.Def()
	parent := s.Parent()
	switch {
	case s.N == 0:
		return s.File.Path
	case def.Owner != "":
		return def.Owner + "." + def.Name
	case parent.N == 0 || def.Kind == outline.Section || parent.Def().Kind == outline.Namespace:
		return def.Name
	default:
		return parent.Name() + "." + def.Name
	}
}

// IsPublic reports whether other packages may use it.
func (s Symbol) IsPublic() bool { return s.Def().Flags&outline.Public != 0 }

// IsConstructor reports whether it is a method that is called by way of its type's name.
func (s Symbol) IsConstructor() bool {
	def := s.Def()
	owner := cmp.Or(def.Owner, s.Parent().Def().Name)
	if s.File.Language == "Swift" {
		return def.Name == "init"
	}
	return def.Kind == outline.Method && s.File.Language != "Go" &&
		slices.Contains([]string{owner, "__init__", "constructor", "initialize", "__construct"}, def.Name)
}

// Place is its file and line.
func (s Symbol) Place() string { return fmt.Sprintf("%s:%d", s.File.Path, s.Def().Line) }

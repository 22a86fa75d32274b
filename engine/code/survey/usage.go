package survey

import (
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// usage is what all the edges, sure or not, say of each definition.
type usage struct {
	*index.Graph
	used           []bool // by number: it, or something in it, is used from outside itself or called by the unseen
	bases, methods map[index.Symbol][]index.Symbol
}

func usageOf(g *index.Graph) usage {
	u := usage{g, make([]bool, g.Size()), map[index.Symbol][]index.Symbol{}, map[index.Symbol][]index.Symbol{}}
	for e := range g.Edges(g.Files...) {
		switch e.Kind {
		case outline.Belongs:
			u.methods[e.To] = append(u.methods[e.To], e.From)
			continue
		case outline.Inherits:
			u.bases[e.From] = append(u.bases[e.From], e.To)
		}
		for s := e.To; s.N > 0 && !u.used[g.Number(s)] && !holds(s, e.From); s = s.Parent() {
			u.used[g.Number(s)] = true
		}
	}
	return u
}

func holds(outer, s index.Symbol) bool {
	for s.File == outer.File && s.N > outer.N {
		s = s.Parent()
	}
	return s == outer
}

// mayBeDead rules out what is used, and what a language or framework finds without naming it.
func (u usage) mayBeDead(s index.Symbol) bool {
	def := s.Def()
	switch {
	case u.used[u.Number(s)] || def.Flags&outline.Abstract != 0 && !def.Kind.IsType() || isCalledUnseen(s):
		return false
	case isInValue(s) || isC(s.File) && (def.Kind == outline.Enum || def.Kind == outline.Struct): // used without its tag
		return false
	case def.Kind.IsType():
		// Plug-ins are found by what they extend, and Rails mixes in modules by their file's name.
		isPlugIn := len(def.Bases) > 0 && s.File.Language != "Go" && (s.IsPublic() || !isDynamic(s.File))
		return !isPlugIn && !isRubyModule(s) && !hasMemberCalledUnseen(s)
	case def.Kind == outline.Method:
		owner := s.Parent()
		mayBeHook := (s.IsPublic() || isDynamic(s.File) || s.File.Language == "C++") && (owner.Def().Flags&outline.Decorated != 0 || u.hasForeignBase(owner, 0))
		return !mayBeHook && len(u.bases[s]) == 0 && !s.IsConstructor() && !isProtocol(s)
	}
	return def.Kind == outline.Function
}

// isInValue reports whether a definition is part of a function or of a value, such as an object of options that is handed on.
func isInValue(s index.Symbol) bool {
	around := s.Parent().Def().Kind
	if s.Def().Kind == outline.Method && s.Def().Owner == "" && around == outline.Module {
		return true
	}
	return around.IsCallable() || around == outline.Variable || around == outline.Field
}

func isCalledUnseen(s index.Symbol) bool {
	def := s.Def()
	return def.Flags&(outline.Decorated|outline.Default) != 0 || strings.EqualFold(def.Name, "main") || def.Name == "_" ||
		def.Name == "init" && s.File.Language == "Go"
}

func hasMemberCalledUnseen(s index.Symbol) bool {
	for m := (index.Symbol{File: s.File, N: s.N + 1}); int(m.N) < s.File.Size() && holds(s, m); m.N++ {
		if isCalledUnseen(m) || m.Def().Owner != "" { // an extension method is called without its holder's name
			return true
		}
	}
	return false
}

// hasForeignBase reports whether a type descends from one outside the work tree, which may call any of its methods.
func (u usage) hasForeignBase(s index.Symbol, depth int) bool {
	const deepest = 8
	named := without(s.Def().Bases, func(base outline.Expr) bool { return base == "object" })
	return depth == deepest || len(named) > len(u.bases[s]) ||
		slices.ContainsFunc(u.bases[s], func(base index.Symbol) bool { return u.hasForeignBase(base, depth+1) })
}

// isDynamic reports whether a file's language can call a name that is put together as the program runs.
func isDynamic(f *index.File) bool {
	return slices.Contains([]string{"Python", "Ruby", "PHP", "JavaScript", "TypeScript", "TSX"}, f.Language)
}

// isProtocol reports whether a method has a name that its language or standard library calls.
func isProtocol(s index.Symbol) bool {
	name := s.Def().Name
	var names, prefixes string
	switch s.File.Language {
	case "Go":
		names = "String GoString Format Error Unwrap Is As Len Less Swap Push Pop Read Write Close Seek ReadFrom WriteTo ServeHTTP RoundTrip " +
			"Scan Value LogValue Timeout Temporary IsZero IsBoolFlag GobEncode GobDecode AppendText AppendBinary Lock Unlock"
		prefixes = "Marshal Unmarshal"
	case "Python":
		names, prefixes = "readable writable seekable readinto fileno isatty _missing_ _generate_next_value_", "_repr_"
	case "Ruby":
		names = "method_missing respond_to_missing? const_missing included extended prepended inherited method_added each coerce hash eql? inspect"
		prefixes = "to_ initialize_ marshal_"
	case "JavaScript", "TypeScript", "TSX":
		names = "toString toJSON valueOf then next return throw handleEvent"
	case "Java", "Kotlin", "Scala":
		names = "readObject writeObject readObjectNoData readResolve writeReplace finalize toString equals hashCode apply unapply unapplySeq update"
		if s.IsPublic() {
			prefixes = "get set is" // properties, to templates and serialisers
		}
	case "C#":
		names, prefixes = "Dispose DisposeAsync GetEnumerator GetAwaiter Deconstruct Invoke InvokeAsync", "Configure ShouldSerialize"
	}
	return slices.Contains(strings.Fields(names), name) || slices.ContainsFunc(strings.Fields(prefixes), func(p string) bool { return strings.HasPrefix(name, p) })
}

// isImplicit reports whether a definition is magic by its name, or is declared for the compiler or a linker to find.
func (t *terrain) isImplicit(s index.Symbol) (bool, error) {
	name := s.Def().Name
	if strings.HasPrefix(name, "__") && (strings.HasSuffix(name, "__") || s.File.Language != "Python") {
		return true, nil
	}
	texts, err := t.Texts(s.File)
	if err != nil {
		return false, err
	}
	modifiers, _, _ := strings.Cut(texts[s.N].Signature, name)
	return slices.ContainsFunc(strings.Fields(modifiers), func(word string) bool {
		return slices.Contains([]string{"implicit", "given", "operator", "extern", "partial", "actual", "override", "JNIEXPORT"}, word)
	}), nil
}

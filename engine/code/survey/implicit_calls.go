package survey

import (
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// This file knows the definitions that a language, its standard library or a framework calls without naming them.

// isEntryPoint reports whether a definition is one where a program starts, or one that a decorator or default export hands on.
func isEntryPoint(s index.Symbol) bool {
	def := s.Def()
	isHandedOn := def.Flags&(outline.Decorated|outline.Default) != 0
	isGoInit := def.Name == "init" && s.File.Language == "Go"
	return isHandedOn || isGoInit || strings.EqualFold(def.Name, "main") || def.Name == "_"
}

// holdsEntryPoint reports whether a type has a member that is called without the type's name.
func holdsEntryPoint(s index.Symbol) bool {
	for n := s.N + 1; int(n) < s.File.Size(); n++ {
		member := index.Symbol{File: s.File, N: n}
		if !holds(s, member) {
			break
		}
		isExtensionMethod := member.Def().Owner != ""
		if isEntryPoint(member) || isExtensionMethod {
			return true
		}
	}
	return false
}

// isDynamic reports whether a file's language can call a name that is put together as the program runs.
func isDynamic(f *index.File) bool {
	return slices.Contains([]string{"Python", "Ruby", "PHP", "JavaScript", "TypeScript", "TSX"}, f.Language)
}

// isProtocol reports whether a method has a name that its language or standard library calls.
func isProtocol(s index.Symbol) bool {
	name := s.Def().Name
	var names, prefixes string // each separated by spaces
	switch s.File.Language {
	case "Go":
		names = "String GoString Format Error Unwrap Is As Len Less Swap Push Pop Read Write Close Seek ReadFrom WriteTo ServeHTTP RoundTrip " +
			"Scan Value LogValue Timeout Temporary IsZero IsBoolFlag GobEncode GobDecode AppendText AppendBinary Lock Unlock"
		prefixes = "Marshal Unmarshal"
	case "Python":
		names = "readable writable seekable readinto fileno isatty _missing_ _generate_next_value_"
		prefixes = "_repr_"
	case "Ruby":
		names = "method_missing respond_to_missing? const_missing included extended prepended inherited method_added each coerce hash eql? inspect as_json"
		prefixes = "to_ initialize_ marshal_"
	case "JavaScript", "TypeScript", "TSX":
		names = "toString toJSON valueOf then next return throw handleEvent _read _write _writev _transform _flush _final _destroy"
	case "Java", "Kotlin", "Scala":
		names = "readObject writeObject readObjectNoData readResolve writeReplace finalize toString equals hashCode apply unapply unapplySeq update"
		if s.IsPublic() {
			prefixes = "get set is" // properties, to templates and serialisers
		}
	case "Swift":
		names = "callAsFunction buildBlock buildOptional buildEither buildArray buildExpression hash encode next makeIterator"
	case "C#":
		names = "Dispose DisposeAsync GetEnumerator GetAwaiter Deconstruct Invoke InvokeAsync Awake Start Update FixedUpdate LateUpdate Reset"
		prefixes = "Configure ShouldSerialize On Page_ Application_ Session_" // with the messages of Unity and ASP.NET
	}
	startsName := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	return slices.Contains(strings.Fields(names), name) || slices.ContainsFunc(strings.Fields(prefixes), startsName)
}

// isImplicit reports whether a definition is magic by its name, or is declared for the compiler or a linker to find.
func (sc *scope) isImplicit(s index.Symbol) (bool, error) {
	name := s.Def().Name
	isPythonPrivate := s.File.Language == "Python" && !strings.HasSuffix(name, "__")
	if strings.HasPrefix(name, "__") && !isPythonPrivate || sc.isMarkedForOutside(s) {
		return true, nil
	}
	texts, err := sc.Texts(s.File)
	if err != nil {
		return false, err
	}
	modifiers, _, _ := strings.Cut(texts[s.N].Signature, name)
	return slices.ContainsFunc(strings.Fields(modifiers), func(word string) bool {
		return slices.Contains([]string{"implicit", "given", "operator", "extern", "partial", "actual", "override", "JNIEXPORT"}, word)
	}), nil
}

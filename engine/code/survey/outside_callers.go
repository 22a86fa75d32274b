package survey

// This file knows the definitions that code outside the repository reaches: a library, a loader or the compiler.

import (
	"bytes"
	"slices"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

var (
	// loadedByName matches the C functions that a runtime, a loader or a table of interrupts looks for.
	loadedByName = lazy.Regexp(`^(?:PyInit_|luaopen_|Init_|Java_|JNI_On|LLVMFuzzer)|(?:_|IRQ)Handler$|^(?:w?WinMain|wmain|DllMain|app_main|_start)$`)
	// derivedName matches the Ruby classes that a gem finds by adding to another class's name.
	derivedName = lazy.Regexp(`\w(?:Policy|Serializer|Decorator|Presenter|Validator|Dashboard|Input)$`)
	// rubyPatch matches the files that open a gem's classes again.
	rubyPatch = lazy.Regexp(`(?:^|/)(?:initializers|core_ext|\w*patches)/.*\.rb$`)

	keptByLinker = lazy.Regexp(`(?:__attribute__\s*\(\(|\[\[gnu::).*\b_*(?:constructor|destructor|used|section|interrupt|weak|visibility)|dllexport`)
	augmentation = lazy.Regexp(`^(?:export )?(?:declare (?:global|module)|(?:declare )?namespace JSX)\b`)
	callsSuper   = lazy.Regexp(`\bsuper\b`)
)

// isCalledFromOutside goes by a definition's name and place.
func (u usage) isCalledFromOutside(s index.Symbol) bool {
	def := s.Def()
	switch {
	case isC(s.File):
		return loadedByName().MatchString(def.Name)
	case s.File.Language == "Java":
		return def.Name == "premain" || def.Name == "agentmain"
	case s.File.Language == "Python" && def.Kind.IsType(): // as Django reads a model's Meta
		return len(s.Parent().Def().Bases) > 0
	case s.File.Language == "Ruby" && def.Kind.IsType():
		return derivedName().MatchString(def.Name) || rubyPatch().MatchString(s.File.Path)
	case s.File.Language == "Ruby" && def.Kind == outline.Method:
		return derivedName().MatchString(s.Parent().Def().Name) || rubyPatch().MatchString(s.File.Path) || u.isHandedOver(s)
	case isJavaScript(s.File.Language) && def.Owner != "" && u.ownerOf(s).N == 0: // it is put on another's object, as window.onload is
		return true
	}
	return def.Kind == outline.Method && u.isHandedOver(s)
}

// isHandedOver reports whether a method's type is in use though none of its public methods is. Its values are then made for
// a library to call, which needs no declaration in Go or a dynamic language.
func (u usage) isHandedOver(method index.Symbol) bool {
	owner := u.ownerOf(method)
	if !method.IsPublic() || owner.N == 0 || !u.used[u.Number(owner)] {
		return false
	}
	return (method.File.Language == "Go" || isDynamic(method.File)) && !u.isCalledHere[owner]
}

// mayImplementUnseen reports whether a Go method may be part of another module's interface.
func (u usage) mayImplementUnseen(s index.Symbol) bool {
	return s.File.Language == "Go" && s.Def().Kind == outline.Method && s.IsPublic() && u.used[u.Number(u.ownerOf(s))]
}

// ownerOf is a member's type, wherever that is declared, or else what lies around it.
func (u usage) ownerOf(s index.Symbol) index.Symbol {
	if owner, found := u.owners[s]; found {
		return owner
	}
	return s.Parent()
}

// isMarkedForOutside goes by what the source has around a definition, and its outline does not.
func (sc *scope) isMarkedForOutside(s index.Symbol) bool {
	def := s.Def()
	isTypeScriptType := isJavaScript(s.File.Language) && def.Kind.IsType()
	isRubyMethod := s.File.Language == "Ruby" && def.Kind == outline.Method
	if !isC(s.File) && !isTypeScriptType && !isRubyMethod {
		return false
	}
	lines := bytes.Split(sc.Source(s.File), []byte("\n"))
	if len(lines) < int(def.EndLine) { // it has changed since it was indexed
		return true
	}

	switch {
	case isRubyMethod: // it overrides a method that is not here
		return slices.ContainsFunc(lines[def.Line-1:def.EndLine], callsSuper().Match)
	case isTypeScriptType: // it merges with a type that a library or the compiler declares
		for _, line := range slices.Backward(lines[:def.Line]) {
			if len(bytes.TrimSpace(line)) > 0 && !isIndented(string(line)) {
				return augmentation().Match(line)
			}
		}
		return false
	}
	return slices.ContainsFunc(lines[max(0, def.Line-2):def.Line], keptByLinker().Match)
}

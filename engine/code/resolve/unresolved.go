package resolve

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mesh/engine/code/outline"
	"mesh/engine/identifier"
)

// Unresolved is a use of a name that some definition has, which no lookup could tie to one for sure.
type Unresolved struct {
	From, Line int32
	Kind       outline.RefKind
	Gap        Gap
	Name       string
}

// Gap is what the resolver did not know of a name. It limits the definitions that the name may mean.
type Gap uint8

const (
	noGap         Gap = iota // it is resolved, or is surely a library's
	unknownOwner             // a member of a value whose type is unknown, or lacks it
	libraryResult            // a member of what a library returns, which may be a value that the project gave it
	undeclared               // a bare name that no scope has
	lostModule               // from a module that was not found, but is named like one of the project's
	libraryModule            // from any other module that was not found
)

// Odds is how likely it is that an unresolved name means some definition.
type Odds uint8

const (
	Never Odds = iota
	Slim       // worth a look only with more evidence than the name
	Fair
)

// OddsOf tells whether a name with this gap, in one file, may mean a definition of that name in another.
func (g Gap) OddsOf(from, in *outline.File, def *outline.Def) Odds {
	l := rulesOf(from.Language)
	if l.family != rulesOf(in.Language).family || !l.isTarget(def) || !l.mayReach(from, in, def) {
		return Never
	}
	around := in.Defs[def.Parent].Kind
	isMember := def.Kind == outline.Method || def.Kind == outline.Field || around.IsType()
	isTopLevel := !isMember && (around == outline.Module || around == outline.Namespace)
	hasModuleValues := l.family == jsFamily || l.family == pythonFamily

	switch g {
	case unknownOwner:
		if isMember {
			return Fair
		}
		return slimIf(hasModuleValues)
	case libraryResult:
		return slimIf(isMember || hasModuleValues)
	case undeclared:
		if isTopLevel && !isBuiltInMember(def.Name) {
			return Fair
		}
		return slimIf(isTopLevel || isMember && l.implicitThis)
	case lostModule:
		if isTopLevel {
			return Fair
		}
		return slimIf(isMember)
	}
	return slimIf(isTopLevel && identifier.LooksLikeCode(def.Name))
}

func slimIf(possible bool) Odds {
	if possible {
		return Slim
	}
	return Never
}

// mayReach is false only where the compiler would refuse the use.
func (l *rules) mayReach(from, in *outline.File, def *outline.Def) bool {
	if l.family != goFamily && from.Language != "Java" || isPublic(def) {
		return true
	}
	if l.family == goFamily {
		return path.Dir(from.Path) == path.Dir(in.Path)
	}
	return from.Package == in.Package
}

// step is one name in a reference, such as the b of a.b.c.
type step struct {
	name     string
	of, got  value // what comes before its dot, and what it means
	isBare   bool  // it starts the reference
	isCalled bool
}

// origin is how an external value came about.
type origin uint8

const (
	byPath     origin = iota // it is only named, like os.path
	byType                   // it is an instance of a library's type
	byFunction               // a library's function or method returned it
)

// called is the origin of what a call of an external name gives. Types are told from functions by their capital.
func (o origin) called(name string) origin {
	first, _ := utf8.DecodeRuneInString(lastPart(name))
	if o == byPath && unicode.IsUpper(first) {
		return byType
	}
	return byFunction
}

// followSteps records what a reference's own edge leaves out: the names on the way to its last, and those that are not resolved.
func (r *resolver) followSteps(ref outline.Ref, steps []step) {
	for i, s := range steps {
		kind := ref.Kind
		if i < len(steps)-1 {
			if s.isCalled || r.current().family == goFamily { // it has a reference of its own
				continue
			}
			kind = outline.Uses
			if s.got.kind == named && !r.isOwnMember(steps[i+1].got, s.got) {
				r.link(Edge{From: ref.From, Line: ref.Line, Kind: kind}, s.got)
			}
		}
		name, gap := r.gapOf(s, steps[0])
		if kind == outline.Calls && r.hidesMethod(s.got) {
			name, gap = s.name, unknownOwner
		}
		r.addUnresolved(Unresolved{From: ref.From, Line: ref.Line, Kind: kind, Gap: gap, Name: name})
	}
}

// isOwnMember reports whether a value is a member of a type or namespace. An edge to it then stands for one to that, too.
func (r *resolver) isOwnMember(member, of value) bool {
	return member.kind == named && r.contains(of.defs, holdsMembers) && slices.Contains(of.defs, r.parent(member.defs[0]))
}

// gapOf tells what is not known of a step, and the name that its definition would have.
func (r *resolver) gapOf(s, start step) (string, Gap) {
	isGuess := s.got.kind == ambiguous || s.got.kind == named && s.got.doubt >= viaGuess
	switch {
	case s.isBare && r.hidesImport(s):
		name, _ := r.gapOfBareName(s.name)
		return name, lostModule
	case s.got.found() && !isGuess:
		return "", noGap
	case s.isBare:
		return r.gapOfBareName(s.name)
	case s.got.kind != external:
		return s.name, unknownOwner
	case s.of.kind == module && len(s.of.defs) > 0:
		return s.name, r.gapOfMissingExport()
	case s.got.origin == byFunction:
		return s.name, libraryResult
	case r.deref(s.of).kind == instance && r.current().family != goFamily: // its base is a library's, but a subtype may have the name
		return s.name, libraryResult
	}

	isMissing := start.got.kind == external || start.got.kind == module && len(start.got.defs) == 0
	if !start.isBare || !isMissing {
		return "", noGap
	}
	_, gap := r.gapOfBareName(start.name)
	switch {
	case s.got.origin == byPath && gap != undeclared:
		return s.name, gap
	case gap == lostModule, gap == undeclared && r.mayBeUnseenVariable(start.name):
		return s.name, unknownOwner
	}
	return "", noGap
}

// hidesImport reports whether a name was taken for the file's own definition although the file also imports it, as with a fallback in Python.
func (r *resolver) hidesImport(s step) bool {
	isOwn := s.got.kind == named && s.got.defs[0].File == r.file
	return isOwn && r.current().sharing == inFile && len(r.importsOf(r.file, s.name)) > 0
}

// hidesMethod reports whether a call in Java was taken for a field, which cannot be called. The method is then an inherited one.
func (r *resolver) hidesMethod(callee value) bool {
	return r.current().Language == "Java" && callee.kind == named && len(r.filter(callee.defs, isVariable)) == len(callee.defs)
}

// mayBeUnseenVariable reports whether a name that no scope has may still hold the project's values.
// A Python closure can use a variable that is set after it, and scripts put their own on window.
func (r *resolver) mayBeUnseenVariable(name string) bool {
	switch r.current().family {
	case pythonFamily:
		return name != "object" && name != "type"
	case jsFamily:
		first, _ := utf8.DecodeRuneInString(name)
		isBuiltIn := slices.Contains([]string{"console", "document", "process", "navigator", "performance", "crypto", "localStorage", "location"}, name)
		return !isBuiltIn && !unicode.IsUpper(first)
	}
	return false
}

// gapOfMissingExport is for a name that a module was not seen to have. Go's packages hide none, but a script may make its exports as it runs.
func (r *resolver) gapOfMissingExport() Gap {
	if r.current().family == goFamily {
		return noGap
	}
	return lostModule
}

func (r *resolver) gapOfBareName(name string) (string, Gap) {
	imports := r.importsOf(r.file, name)
	if len(imports) == 0 {
		return name, undeclared
	}
	i := imports[0]
	if i.Name != "" && i.Name != "default" && i.Name != "*" {
		name = i.Name
	}
	return name, r.gapOfImport(i)
}

// gapOfImport tells by its module's name whether an import that led nowhere may be of the project's own code, as through a bundler's alias.
func (r *resolver) gapOfImport(i outline.Import) Gap {
	u := r.current()
	if u.findModule == nil || u.family == goFamily { // these name all that they import in full
		return noGap
	}
	for _, prefix := range []string{".", "/", "@/", "~", "#", "$", "crate::", "super::"} {
		if strings.HasPrefix(i.Module, prefix) {
			return lostModule
		}
	}
	last := i.Module[strings.LastIndexAny(i.Module, "/.:")+1:]
	if len(r.lookup(u.key(byPathEnd, last))) > 0 || len(r.lookup(serviceKey(i.Module))) > 0 {
		return lostModule
	}
	return libraryModule
}

// noteLostImport records the import of a name that was not found.
func (r *resolver) noteLostImport(i outline.Import, target value) {
	isFound := target.kind == named && target.defs[0].Def > 0
	if !isFound && i.Name != "" && i.Name != "*" && r.current().isCode() {
		r.addUnresolved(Unresolved{Line: i.Line, Kind: outline.Includes, Gap: r.gapOfImport(i), Name: i.Name})
	}
}

// addUnresolved keeps each call, and a definition's first use of any other kind. It leaves out the names that nothing defines, which are most.
func (r *resolver) addUnresolved(u Unresolved) {
	if u.Gap == noGap || u.Kind == outline.Belongs {
		return
	}
	u.Name = lastPart(u.Name)
	identity := u
	if u.Kind != outline.Calls {
		identity.Line = 0
	}
	if r.isNoted[identity] {
		return
	}
	r.isNoted[identity] = true
	if r.isDefinedAnywhere(r.current(), u.Name) {
		r.unresolved = append(r.unresolved, u)
	}
}

package survey

// This file knows the definitions that are reached through their module or type, by a name that is not in the code.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/lazy"
)

func (u usage) noteModuleUse(e index.Edge) {
	user, module := e.From.File, e.To.File
	if user == module || e.Ambiguous || !hasModuleValues(module) || user.IsTest() {
		return
	}
	u.isImported[module] = true
	if e.To.N == 0 && e.Kind == outline.Uses {
		u.wholeUses[module] = e
	}
}

func hasModuleValues(f *index.File) bool { return f.Language == "Python" || isJavaScript(f.Language) }

// frameworkExports are the names that frameworks and hosts look for in a file which they load by its path.
const frameworkExports = `getServerSideProps getStaticProps getStaticPaths generateMetadata generateStaticParams generateViewport
	middleware proxy register loader clientLoader action clientAction meta links headers shouldRevalidate ErrorBoundary HydrateFallback Layout
	load actions entries match handle handleError handleFetch GET HEAD POST PUT PATCH DELETE OPTIONS ALL onRequest onRequestGet onRequestPost
	handler lambda_handler activate deactivate up down seed upgrade downgrade setup create_app load_tests`

// isReadByFramework reports whether a definition is a setting or a well-known export, in a file that no code imports.
func (u usage) isReadByFramework(s index.Symbol) bool {
	def := s.Def()
	if !hasModuleValues(s.File) || def.Parent != 0 || !s.IsPublic() {
		return false
	}
	if def.Kind == outline.Variable {
		return !u.isImported[s.File] || strings.Contains(s.File.Path, "settings") // Django's import each other
	}
	return !u.isImported[s.File] && (slices.Contains(strings.Fields(frameworkExports), def.Name) || strings.HasPrefix(def.Name, "pytest_"))
}

// barelyNamed matches the start of a string that is filled in, and has too little of a name to be an affix, as in "_" + command.
const barelyNamed = `(?:["']\w{0,2}["'] *[+.]|[f:]?["'\x60]\w{0,2}(?:[#$]?\{[^}]*\}|%s)\w{0,2}[?!=]?["'\x60])`

// These match code that picks a member of its own object, or of its own module, by the value of a variable.
var (
	ownMember = lazy.Regexp(`\bgetattr\((?:self|cls), *[a-z_][\w.]*[,)(\[]|\bthis\[[a-z_$][\w.]*\]|\$this->\{?\$|\[\$this, *\$|` +
		`(?:\bgetattr\((?:self|cls), *|\bthis\[|\$this->\{|\[\$this, *)` + barelyNamed)
	ownRubyMember   = lazy.Regexp(`(?:^\s*|[=({|;&?] *|\b(?:return|if|unless|do) +|\bself\.)(?:public_send|__send__|send)[( ](?:[a-z_@]|` + barelyNamed + `)`)
	ownPythonGlobal = lazy.Regexp(`\bglobals\(\)(?:\[|\.get\()[a-z_][\w.]*[\]),]|\bsys\.modules\[__name__\]`)
)

// computedUse is the place of code that may pick a definition by a computed name, or empty.
func (u usage) computedUse(s index.Symbol) string {
	owner := s.Parent()
	if e, found := u.wholeUses[s.File]; found && owner.N == 0 && s.IsPublic() {
		return placeOf(e.From.File.Path, e.Line)
	}
	owners := []index.Symbol{owner}
	for i := 0; i < len(owners); i++ { // owners grows meanwhile
		if place := u.lookupIn(owners[i]); place != "" {
			return place
		}
		owners = append(owners, without(u.bases[owners[i]], func(base index.Symbol) bool { return slices.Contains(owners, base) })...)
	}
	return ""
}

// lookupIn is the place at which a type or file picks one of its own members by a computed name, or empty.
func (u usage) lookupIn(owner index.Symbol) string {
	place, isKnown := u.lookups[owner]
	pattern := lookupPattern(owner)
	if isKnown || pattern == nil {
		return place
	}
	var number int32
	for line := range bytes.Lines(u.Source(owner.File)) {
		number++
		isInside := owner.N == 0 || covers(owner, owner.File.Path, number)
		if isInside && pattern.Match(line) && !index.IsComment(line) {
			place = placeOf(owner.File.Path, number)
			break
		}
	}
	u.lookups[owner] = place
	return place
}

func lookupPattern(owner index.Symbol) *regexp.Regexp {
	switch {
	case owner.N == 0 && owner.File.Language == "Python":
		return ownPythonGlobal()
	case owner.N == 0 || !isDynamic(owner.File):
		return nil
	case owner.File.Language == "Ruby":
		return ownRubyMember()
	}
	return ownMember()
}

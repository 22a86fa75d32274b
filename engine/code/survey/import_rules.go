package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/config"
)

// importRule is one of the project's rules, checked.
type importRule struct {
	from, deny pathSet
	modules    []string // deny as it is written, for what comes from outside
	text       string
}

// Breach is an import that a rule denies.
type Breach struct {
	Rule   string
	File   string
	Line   int
	Target string // a path, or a module from outside
}

// Verdict is what the project's rules say of its imports.
type Verdict struct {
	Breaches []Breach // by rule, and then by place
	Idle     []string // a line for each path of a rule that matches no file, and so is probably misspelt
}

// CheckImports applies the project's rules to the whole work tree.
func CheckImports(g *index.Graph, declared []config.ImportRule) (Verdict, error) {
	return newScope(g, ".").checkImports(importsAmong(g.Files), declared)
}

func (sc *scope) checkImports(imports []fileImport, declared []config.ImportRule) (Verdict, error) {
	rules, err := importRules(declared)
	if err != nil || len(rules) == 0 {
		return Verdict{}, err
	}
	imports = slices.Concat(imports, sc.usesWithoutImports(imports))
	slices.SortStableFunc(imports, func(a, b fileImport) int { return cmp.Or(cmp.Compare(a.from.Path, b.from.Path), int(a.Line-b.Line)) })

	var verdict Verdict
	inScope := setOf(sc.code)
	for _, rule := range rules {
		covered := setOf(without(sc.Files, func(f *index.File) bool { return !rule.from.has(f.Path) }))
		if len(covered) == 0 {
			verdict.Idle = append(verdict.Idle, fmt.Sprintf("the rule %q covers no source file: check its from", rule.text))
		}
		for _, folder := range rule.absentFolders(sc.Files, imports) {
			verdict.Idle = append(verdict.Idle, fmt.Sprintf("the rule %q denies %q, which matches no source file or import: check its deny", rule.text, quoted(folder)))
		}
		listed := map[[2]string]bool{}
		for _, i := range imports {
			if !covered[i.from] || !inScope[i.from] || !sc.change.makes(i) {
				continue
			}
			target, isDenied := rule.judge(i)
			if pair := [2]string{i.from.Path, target}; isDenied && !listed[pair] {
				listed[pair] = true
				verdict.Breaches = append(verdict.Breaches, Breach{Rule: rule.text, File: i.from.Path, Line: int(i.Line), Target: target})
			}
		}
	}
	return verdict, nil
}

func importRules(declared []config.ImportRule) ([]importRule, error) {
	if len(declared) > mostRules {
		return nil, fmt.Errorf("%s has more than the limit of %d architecture.rules: join some", config.ProjectFile, mostRules)
	}
	var rules []importRule
	for i, d := range declared {
		rule, err := newImportRule(d)
		if err != nil {
			return nil, fmt.Errorf("%s: architecture.rules, number %d: %w", config.ProjectFile, i+1, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func newImportRule(declared config.ImportRule) (importRule, error) {
	from, err := newPathSet("from", declared.From)
	if err != nil {
		return importRule{}, err
	}
	deny, err := newPathSet("deny", declared.Deny)
	if err != nil {
		return importRule{}, err
	}
	text := quoted(strings.Join(declared.From, ", ") + " may not import " + strings.Join(declared.Deny, ", "))
	return importRule{from: from, deny: deny, modules: declared.Deny, text: text}, nil
}

// absentFolders lists what the rule denies that is written as a folder or glob, and matches no file or import.
// Anything else may be a module from outside that nothing imports, as the rule wants.
func (r importRule) absentFolders(files []*index.File, imports []fileImport) []string {
	return without(r.modules, func(pattern string) bool {
		isPath := strings.HasSuffix(pattern, "/") || strings.Contains(pattern, "*")
		if !isPath || strings.HasPrefix(pattern, "!") {
			return true
		}
		denied := pathSetOf(pattern)
		return slices.ContainsFunc(files, func(f *index.File) bool { return denied.has(f.Path) }) ||
			slices.ContainsFunc(imports, func(i fileImport) bool { return isOfModule(i.Import, pattern) })
	})
}

// judge reports whether the rule denies an import, and names what is imported.
func (r importRule) judge(i fileImport) (target string, isDenied bool) {
	if i.to == nil {
		at := slices.IndexFunc(r.modules, func(module string) bool { return isOfModule(i.Import, module) })
		if at < 0 {
			return "", false
		}
		return quoted(r.modules[at]), true
	}
	// A folder that is denied may still import its own files.
	if !r.deny.has(i.to.Path) || strings.HasPrefix(i.from.Path, r.deny.outermost(i.to.Path)) {
		return "", false
	}
	if i.to.Language == "Go" {
		return cmp.Or(folderOf(i.to), "./"), true
	}
	return i.to.Path, true
}

// isOfModule reports whether an import takes a module, or something in it.
func isOfModule(i outline.Import, module string) bool {
	asPath := strings.NewReplacer("::", "/", ".", "/", `\`, "/")
	whole := asPath.Replace(strings.TrimPrefix(i.Module, "node:") + "/" + i.Name + "/")
	return strings.HasPrefix(whole, asPath.Replace(strings.TrimRight(strings.TrimPrefix(module, "node:"), "/*")+"/"))
}

// usesWithoutImports gives, as imports, the types and functions that files name where the language needs no import for that.
func (sc *scope) usesWithoutImports(imports []fileImport) (uses []fileImport) {
	isImported := map[fileUse]bool{}
	for _, i := range imports {
		isImported[fileUse{i.from, i.to}] = true
	}
	needsImports := func(f *index.File) bool {
		return f.IsTest() || f.Language == "Go" || f.Language == "Python" || isJavaScript(f.Language)
	}
	for e := range sc.Edges(without(sc.code, needsImports)...) {
		kind := e.To.Def().Kind
		isNamed := kind.IsType() || kind == outline.Function // a method is reached through a value, which may come from anywhere
		if isNamed && isSure(e) && e.Kind != outline.Includes && !isImported[fileUse{e.From.File, e.To.File}] {
			uses = append(uses, fileImport{Import: outline.Import{Line: e.Line}, from: e.From.File, to: e.To.File})
		}
	}
	return uses
}

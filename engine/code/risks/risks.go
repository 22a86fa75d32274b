// Package risks finds the lines of a file that deserve a look for security's sake. It follows no data from line to line.
//
// A finding holds none of the file's text, so it cannot show a secret, even one that nothing recognised.
package risks

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mesh/engine/lazy"
)

// Rule is a kind of risk: one of those below, or the name of a project's pattern.
type Rule string

const (
	Secret    Rule = "secret"
	Shell     Rule = "shell command built from strings"
	SQL       Rule = "SQL built from strings"
	Eval      Rule = "eval"
	TLS       Rule = "TLS check disabled"
	PlainHTTP Rule = "plain HTTP"
)

// Builtin lists Mesh's own rules, the gravest first.
func Builtin() []Rule { return []Rule{Secret, Shell, SQL, Eval, TLS, PlainHTTP} }

// Finding is some lines that a rule matched.
type Finding struct {
	Rule          Rule
	Line, EndLine int
	Kind          string // of a secret
}

// Scan applies Mesh's own rules to a file. language is as the index names it, and empty for a file that it does not parse.
func Scan(name, language, text string) []Finding {
	s := read(text, dialectOf(name, language))
	found := s.secrets()
	if s.isCopiedLibrary(name) {
		return found
	}
	if s.dialect.isCode && !upkeep().MatchString(name) {
		found = slices.Concat(found, s.shellCommands(), s.evals())
	}
	if s.dialect.isCode && !migration().MatchString(name) {
		found = append(found, s.queries()...)
	}
	if s.dialect.isCode || s.dialect.isScript {
		found = slices.Concat(found, s.disabledChecks(), s.plainHTTP())
	}
	found = slices.DeleteFunc(found, s.isMinified)
	slices.SortFunc(found, func(a, b Finding) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Rule, b.Rule)) })
	return slices.CompactFunc(found, func(a, b Finding) bool { return a.Line == b.Line && a.Rule == b.Rule })
}

// migration matches the files that change a database's schema, whose queries take no user's input.
var migration = lazy.Regexp(`(?i)(?:^|/)(?:[\w-]*migrat\w*|schema)/`)

// upkeep matches the files that build, release or deploy a project. Whoever runs them chooses the values in their commands.
var upkeep = lazy.Regexp(`^(?:bin|scripts?|deploy|hack|ci|\.github)/|(?:^|/)(?:build|release|capistrano)/|\.rake$|\.config\.[cm]?[jt]s$|` +
	`^setup\.py$|(?i:(?:^|/)(?:rake|gulp|grunt|nox|fab|mage)file\b)`)

var servedAsItIs = lazy.Regexp(`(?:^|/)(?:static|public|assets|www|wwwroot|htdocs)/.*\.js$`)

// isCopiedLibrary reports whether a script for browsers is another project's: it has a licence banner, a wrapper for any loader, or a bundle's size.
func (s *source) isCopiedLibrary(name string) bool {
	const bundleLines = 3000
	if !servedAsItIs().MatchString(name) {
		return false
	}
	return strings.HasPrefix(s.text, "/*!") || strings.Contains(s.code, "define.amd") || len(s.lines) > bundleLines
}

// isMinified reports whether a finding is in a line that no person wrote. A key may be that long by itself.
func (s *source) isMinified(f Finding) bool {
	const longest = 1000
	line, _, _ := strings.Cut(s.text[s.lines[f.Line-1]:min(s.lines[f.Line-1]+2*longest, len(s.text))], "\n")
	return len(line) > longest && f.Rule != Secret
}

// Reads reports whether a file that the index does not parse is worth a scan: it is a script, or holds settings or keys.
func Reads(name string) bool {
	base := strings.ToLower(path.Base(name))
	if strings.Contains(base, "-lock.") {
		return false
	}
	switch path.Ext(base) {
	case ".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml", ".config", ".tf", ".tfvars",
		".env", ".pem", ".key", ".npmrc", ".netrc", ".pypirc", ".txt":
		return true
	}
	return isScript(name) || strings.HasPrefix(base, ".env") || strings.HasPrefix(base, "id_")
}

func isScript(name string) bool {
	base := path.Base(name)
	return slices.Contains([]string{".sh", ".bash", ".zsh"}, path.Ext(base)) || strings.HasPrefix(base, "Dockerfile") || base == "Makefile"
}

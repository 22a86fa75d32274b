package code

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/identifier"
	"mesh/engine/lazy"
)

// Mentioned is a file that has a symbol's name where Mesh follows no references: in a template or setting, or in a string.
type Mentioned struct {
	At    string  `json:"at"` // file:line
	Name  string  `json:"name"`
	Lines []int32 `json:"lines,omitempty"` // all of them, if there are several
}

// mentioningFile is the mentions in one file.
type mentioningFile struct {
	path, name string
	lines      []int32
	score      int
}

func (f *mentioningFile) describe() Mentioned {
	return Mentioned{At: fmt.Sprintf("%s:%d", f.path, f.lines[0]), Name: f.name, Lines: severalLines(f.lines)}
}

// mentioned lists the files that name the seeds outside parsed code, the likeliest users first. It leaves out those that have an edge to show.
func (w *impactWalk) mentioned(ctx context.Context, edges []index.Edge) ([]*mentioningFile, error) {
	hasEdge := map[string]bool{}
	for _, e := range edges {
		if !e.Ambiguous {
			hasEdge[e.From.File.Path] = true
		}
	}

	sought := w.soughtWords()
	byPath := map[string]*mentioningFile{}
	err := w.graph.Mentions(ctx, slices.Collect(maps.Keys(sought)), func(m index.Mention) {
		if hasEdge[m.Path] {
			return
		}
		for _, s := range sought[m.Word] {
			score := w.scoreMention(m, s)
			if score == 0 {
				continue
			}
			if byPath[m.Path] == nil {
				byPath[m.Path] = &mentioningFile{path: m.Path, name: s.Name()}
			}
			file := byPath[m.Path]
			file.lines = append(file.lines, m.Line)
			file.score = max(file.score, score)
			return
		}
	})
	files := slices.SortedFunc(maps.Values(byPath), func(a, b *mentioningFile) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.path, b.path))
	})
	return files, err
}

// soughtWords gives the symbols that each word may stand for. Of many seeds, those with a common word for a name are left out.
func (w *impactWalk) soughtWords() map[string][]index.Symbol {
	const fewNamesakes = 8
	sought := map[string][]index.Symbol{}
	for i, s := range slices.Concat(w.seeds, w.gone) {
		def := s.Def()
		isSubject := i == 0 && !w.ofDiff
		isLocal := s.Parent().Def().Kind.IsCallable() && def.Kind == outline.Function
		isCode := isTypeOrCallable(s) && !isLocal || def.Kind == outline.Field || def.Kind == outline.Variable
		isTopLevel := s.Parent().N == 0
		isWanted := isCode && !s.IsConstructor() && (isSubject || isTellingName(def.Name) || isTopLevel && isTypeOrCallable(s))
		if s.N == 0 && isSubject || isWanted {
			word := wordOf(s)
			sought[word] = head(append(sought[word], s), fewNamesakes)
		}
	}
	return sought
}

// wordOf is the word by which a text would name a symbol. For a file, it is the last before the extension.
func wordOf(s index.Symbol) string {
	name := s.Def().Name
	if s.N == 0 {
		name = nameWithoutExtension(s.File.Path)
	}
	name = strings.TrimRight(name, "?!=")
	return name[strings.LastIndexAny(name, "-.#$ ")+1:]
}

func nameWithoutExtension(file string) string {
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

var (
	// reflection matches the start of a line that finds a member by its name.
	reflection = lazy.Regexp(`(?i)(attr|patch|spyOn|stub|method|field|send|call_user_func)\w*[(.].*["']$|[\w)\]]\[["']$|__all__`)
	annotation = lazy.Regexp(`^\s*(@[A-Z]\w*|#?\[\w+)\([^)]*$`)
	// phpCallable matches what comes before the name in [$this, 'boot'] or usort($rows, 'compare').
	phpCallable = lazy.Regexp(`(\$this|::class|__CLASS__), *$|\b(u[ak]?sort|array_(map|filter|walk|reduce)|add_(action|filter))\(([^(),]*, *)?$`)
	// templateTag matches a text that ends inside a template's tag.
	templateTag = lazy.Regexp(`((^|[^$])\{\{|\{%|<%|#\{|<\?)[^}>]*$`)
	// codeSetting matches the key of a setting or attribute whose value is likely to name code.
	codeSetting = lazy.Regexp(`(?i)(class|handler|func|function|method|callback|action|click|entry|main|task|\bon\w+)["']? ?[:=] *["']?$`)
)

// scoreMention tells how much speaks for a word meaning a symbol. It is 0 if the word is no use of it.
func (w *impactWalk) scoreMention(m index.Mention, s index.Symbol) int {
	def := s.Def()
	isOwnLine := m.Path == s.File.Path && (s.N == 0 || def.Line <= m.Line && m.Line <= def.EndLine)
	if isOwnLine {
		return 0
	}
	if s.N == 0 {
		isFileName := strings.HasPrefix(m.After, path.Ext(s.File.Path)) && strings.HasSuffix(m.Before+m.Word, nameWithoutExtension(s.File.Path))
		isModuleName := strings.HasSuffix(m.Before, path.Base(path.Dir(s.File.Path))+".")
		return count(isFileName || isModuleName)
	}

	// Only assembly sees what another Go package does not export.
	isHidden := s.File.Language == "Go" && !s.IsPublic() && path.Dir(m.Path) != path.Dir(s.File.Path)
	if isHidden && path.Ext(m.Path) != ".s" {
		return 0
	}

	isQualified := isQualifiedAs(m.Before, s)
	isTelling := isTellingName(def.Name)
	isUsed := isWrittenAsCode(m, def.Kind)
	f := w.graph.File(m.Path)
	switch {
	case m.InString:
		isSymbol := f.Language == "Ruby" && strings.HasSuffix(m.Before, ":")
		isUsed = isSymbol || reflection().MatchString(m.Before) || templateTag().MatchString(m.Before) || namesInString(m, f, def.Kind)
	case f.Outline() != nil && f.State == index.Partial:
		// Most of it was parsed, so a common word, or one that it defines, is accounted for.
		defines := slices.ContainsFunc(f.Outline().Defs, func(d outline.Def) bool { return d.Name == def.Name })
		return count(isTelling && !defines)
	}
	if !isQualified && !isTelling && !isUsed {
		return 0
	}
	isAside := index.IsTest(m.Path) || path.Ext(m.Path) == ".txt"
	return 1 + 4*count(isQualified) + 2*count(isUsed, !isAside)
}

// namesInString reports whether a string holds only the word, where such strings name code: as a type, an annotation's argument or PHP's callable.
func namesInString(m index.Mention, in *index.File, kind outline.Kind) bool {
	lead := strings.TrimRight(m.Before, `"'`)
	if lead == m.Before || strings.TrimLeft(m.After, `"'`) == m.After {
		return false
	}
	return kind.IsType() && in.Language == "Python" || annotation().MatchString(lead) || in.Language == "PHP" && phpCallable().MatchString(lead)
}

// isQualifiedAs reports whether a text ends in the name of a member's type, or of another symbol's file or folder, and then a separator.
func isQualifiedAs(before string, s index.Symbol) bool {
	qualifier := strings.TrimRight(before, `.:#@\`)
	if qualifier == before {
		return false
	}
	qualifier = qualifier[strings.LastIndexFunc(qualifier, func(r rune) bool { return !identifier.IsPart(r) })+1:]
	homes := []string{s.Def().Owner, s.Parent().Def().Name}
	if s.Def().Owner == "" && s.Parent().N == 0 {
		homes = []string{nameWithoutExtension(s.File.Path), path.Base(path.Dir(s.File.Path))}
	}
	return qualifier != "" && slices.ContainsFunc(homes, func(home string) bool { return strings.EqualFold(home, qualifier) })
}

// isWrittenAsCode reports whether a word is called, is in a template's tag, or is the whole value of a setting such as a handler.
func isWrittenAsCode(m index.Mention, kind outline.Kind) bool {
	if strings.HasPrefix(m.After, "(") || templateTag().MatchString(m.Before) || kind.IsType() && strings.HasSuffix(m.Before, "<") {
		return true
	}
	after := strings.TrimLeft(m.After, `"'`)
	endsValue := strings.TrimSpace(after) == "" || after != m.After
	return endsValue && codeSetting().MatchString(m.Before)
}

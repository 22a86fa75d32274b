package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mesh/engine/code/index"
	"mesh/engine/code/risks"
	"mesh/engine/config"
	"mesh/engine/git"
)

// ownPattern is one of the project's rules. Without paths, it reads the files that Mesh's own do.
type ownPattern struct {
	risks.Pattern
	paths *pathSet
}

// risk is a finding in a file.
type risk struct {
	risks.Finding
	file string
}

// patternTime is how long the project's patterns may take together.
const patternTime = 20 * time.Second

func (sc *scope) risks(ctx context.Context, declared []config.RiskPattern) (draft, error) {
	patterns, err := ownPatterns(declared)
	if err != nil {
		return nil, err
	}
	isScanned := sc.scannedFiles()
	found, err := sc.scan(ctx, isScanned, func(name, text string) []risks.Finding {
		return risks.Scan(name, sc.languageOf(name), text)
	})
	if err != nil {
		return nil, err
	}
	own, isComplete, err := sc.scanOwn(ctx, patterns, isScanned)
	if err != nil {
		return nil, err
	}

	groups := sc.groupRisks(slices.Concat(found, own))
	summary := []string{
		count(totalOf(groups), "place") + " to look at, outside tests and examples.",
		"These few rules follow no data and prove nothing safe. For an audit, run a scanner such as Semgrep, CodeQL or gitleaks.",
	}
	if !isComplete {
		summary = slices.Insert(summary, 1, "The patterns in "+config.ProjectFile+" ran out of time, so more lines may match them.")
	}
	return listing(Map{Summary: summary}, groups), nil
}

func ownPatterns(declared []config.RiskPattern) ([]ownPattern, error) {
	if len(declared) > mostRules {
		return nil, fmt.Errorf("%s has more than the limit of %d risks.patterns: join some with |", config.ProjectFile, mostRules)
	}
	var patterns []ownPattern
	for i, d := range declared {
		pattern, err := newOwnPattern(d)
		if err != nil {
			return nil, fmt.Errorf("%s: risks.patterns, number %d: %w", config.ProjectFile, i+1, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func newOwnPattern(declared config.RiskPattern) (ownPattern, error) {
	pattern, err := risks.NewPattern(declared.Name, declared.Regex)
	if err != nil || len(declared.Paths) == 0 {
		return ownPattern{Pattern: pattern}, err
	}
	paths, err := newPathSet("paths", declared.Paths)
	return ownPattern{Pattern: pattern, paths: &paths}, err
}

// scanOwn applies the project's patterns, for as long as they are allowed.
func (sc *scope) scanOwn(ctx context.Context, patterns []ownPattern, isScanned func(string) bool) (found []risk, isComplete bool, err error) {
	if len(patterns) == 0 {
		return nil, true, nil
	}
	inTime, stop := context.WithTimeout(ctx, patternTime)
	defer stop()
	isWanted := func(name string) bool { return name != config.ProjectFile }
	found, err = sc.scan(ctx, isWanted, func(name, text string) (findings []risks.Finding) {
		for _, p := range patterns {
			if p.paths == nil && isScanned(name) || p.paths != nil && p.paths.has(name) {
				findings = append(findings, p.Scan(inTime, text)...)
			}
		}
		return findings
	})
	return found, inTime.Err() == nil, err
}

// scan runs a search on the wanted files of the scope.
func (sc *scope) scan(ctx context.Context, isWanted func(string) bool, search func(name, text string) []risks.Finding) (found []risk, err error) {
	const mostPerFile = 1000
	isInScope := func(name string) bool {
		return (sc.under == "." || git.Overlap(sc.under, name)) && sc.change.touches(name) && isWanted(name)
	}
	err = sc.EachTextOf(ctx, isInScope, func(name string, text []byte) func() {
		findings := without(search(name, string(text)), func(f risks.Finding) bool { return !sc.change.adds(name, f.Line, f.EndLine) })
		return func() {
			for _, f := range head(findings, mostPerFile) {
				found = append(found, risk{Finding: f, file: name})
			}
		}
	})
	return found, err
}

// groupRisks puts the project's own rules first, and then Mesh's by their gravity.
func (sc *scope) groupRisks(found []risk) (groups []Findings) {
	builtin := risks.Builtin()
	slices.SortFunc(found, func(a, b risk) int {
		byGravity := slices.Index(builtin, a.Rule) - slices.Index(builtin, b.Rule)
		return cmp.Or(byGravity, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.file, b.file), a.Line-b.Line)
	})
	for len(found) > 0 {
		r := found[0]
		if len(groups) == 0 || groups[len(groups)-1].About != string(r.Rule) {
			groups = append(groups, Findings{About: string(r.Rule)})
		}
		note, n := sc.describeRisk(found)
		groups[len(groups)-1].add(placeOf(quoted(r.file), r.Line), note)
		found = found[n:]
	}
	return groups
}

// describeRisk describes the first of some risks together with the next that are like it in its function, and counts them.
func (sc *scope) describeRisk(found []risk) (note string, n int) {
	first := found[0]
	around, inFunction := functionAround(sc.File(first.file), int32(first.Line))
	if first.Rule == risks.Secret || !inFunction {
		return first.Kind, 1
	}
	n = 1
	for n < len(found) && found[n].Rule == first.Rule && found[n].file == first.file && found[n].Line <= int(around.Def().EndLine) {
		n++
	}
	if n > 1 {
		return fmt.Sprintf("in %s, which has %d more", around.Name(), n-1), n
	}
	return "in " + around.Name(), n
}

// functionAround finds the innermost function or method that holds a line. f may be nil.
func functionAround(f *index.File, line int32) (around index.Symbol, found bool) {
	if f.Outline() == nil {
		return around, false
	}
	for n, def := range f.Outline().Defs {
		if def.Kind.IsCallable() && def.Line <= line && line <= def.EndLine {
			around = index.Symbol{File: f, N: int32(n)}
		}
	}
	return around, around.File != nil
}

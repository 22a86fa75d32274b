package survey

import (
	"context"
	"fmt"

	"mesh/engine/config"
)

// drift lists the imports that break a rule, and the cycles. Those that the change has closed are new. It is nil without git.
func (sc *scope) drift(ctx context.Context, rules []config.ImportRule, change *Change) (draft, error) {
	imports := importsAmong(sc.Files)
	verdict, err := sc.checkImports(imports, rules)
	if err != nil {
		return nil, err
	}
	var groups []Findings
	for i, b := range verdict.Breaches {
		if i == 0 || b.Rule != verdict.Breaches[i-1].Rule {
			groups = append(groups, Findings{About: b.Rule})
		}
		groups[len(groups)-1].add(placeOf(b.File, b.Line), "imports "+b.Target)
	}

	now, err := sc.tanglesOf(ctx, imports, nil)
	if err != nil {
		return nil, err
	}
	isNew, err := sc.newImports(ctx, now, change)
	if err != nil {
		return nil, err
	}
	inScope := setOf(sc.code)
	closed := now.list("new import cycles", func(i fileImport) bool { return inScope[i.from] && isNew[i] })
	groups = append(groups, closed)
	totals := fmt.Sprintf("Imports that break a rule: %d. New cycles: %d.", len(verdict.Breaches), closed.Total)
	if sc.change == nil {
		hasNew := map[int]bool{}
		for i := range isNew {
			hasNew[now.group[unitOf(i.from)]] = true
		}
		older := now.list("older import cycles", func(i fileImport) bool { return inScope[i.from] && !hasNew[now.group[unitOf(i.from)]] })
		groups = append(groups, older)
		totals += fmt.Sprintf(" Older ones: %d.", older.Total)
	}

	summary := []string{totals}
	if len(rules) == 0 {
		summary = append(summary, "No rules are declared. Add [[architecture.rules]] with from and deny to "+config.ProjectFile+".")
	}
	for _, line := range verdict.Idle {
		summary = append(summary, "Note: "+line+".")
	}
	return listing(Map{Summary: summary}, groups), nil
}

// newImports picks the imports on a cycle that a change wrote, and whose ends were not on one cycle before.
func (sc *scope) newImports(ctx context.Context, now tangles, change *Change) (map[fileImport]bool, error) {
	if change == nil {
		return nil, nil
	}
	written := without(now.imports, func(i fileImport) bool { return !change.makes(i) })
	if len(written) == 0 {
		return nil, nil
	}
	files, texts, err := change.formerFiles(ctx, sc.Graph)
	if err != nil {
		return nil, err
	}
	before, err := sc.tanglesOf(ctx, importsAmong(files), texts)
	if err != nil {
		return nil, err
	}

	isNew := map[fileImport]bool{}
	for _, i := range written {
		if !before.joins(change.formerUnit(i.from), change.formerUnit(i.to)) {
			isNew[i] = true
		}
	}
	return isNew, nil
}

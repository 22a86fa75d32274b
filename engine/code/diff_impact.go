package code

import (
	"context"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
	"mesh/engine/git"
)

// ImpactOfDiff tells what a diff changes, and what depends on that in the work tree and in linked repositories.
func ImpactOfDiff(
	ctx context.Context, g *index.Graph, linked []Linked, d git.Diff, files []git.FileChange, reach Reach,
) (Impacted, error) {
	if err := reach.check(); err != nil {
		return Impacted{}, err
	}
	revisions, err := g.Revisions(ctx, d, files)
	if err != nil {
		return Impacted{}, err
	}
	c := compare(revisions)
	seeds, changed := c.seedsIn(g)
	risks, lost, err := c.risks(g, linked, changed)
	if err != nil {
		return Impacted{}, err
	}
	summary := c.summary(revisions)
	summary.AtRisk = few(risks, shownChanges, risk.describe)

	walk := impactWalk{
		graph:    g,
		linked:   linked,
		reach:    reach,
		seeds:    seeds,
		shown:    shownChanges,
		ofDiff:   true,
		loss:     lost,
		touched:  touchedTestsAndRoutes(risks, seeds),
		reported: map[index.Symbol]bool{},
	}
	for _, r := range head(risks, shownChanges) {
		walk.reported[r.From] = true
	}
	effects, err := walk.effects(ctx)
	if err != nil {
		return Impacted{}, err
	}
	return Impacted{Diff: summary, Effects: effects}, nil
}

// touchedTestsAndRoutes lists the tests that a diff may break, and the tests and routes that it changes.
func touchedTestsAndRoutes(risks []risk, seeds []index.Symbol) []hop {
	var touched []hop
	for _, r := range risks {
		if r.From.File.IsTest() {
			touched = append(touched, r.hop)
		}
	}
	for _, s := range seeds {
		if s.File.IsTest() || isRoute(s) {
			touched = append(touched, hop{Edge: index.Edge{From: s}})
		}
	}
	return touched
}

// seedsIn finds in the work tree the symbols that the diff adds, edits or moves. changed holds for those that it adds or edits.
func (c *comparison) seedsIn(g *index.Graph) (seeds []index.Symbol, changed map[index.Symbol]bool) {
	hasChangedDefs := map[*index.File]bool{}
	for _, d := range c.after {
		if d.N > 0 && (d.added() || d.edited()) {
			hasChangedDefs[d.File] = true
		}
	}

	changed = map[index.Symbol]bool{}
	for _, d := range c.after {
		if !d.added() && !d.edited() && !d.moved() {
			continue
		}
		s, found := d.inWorkTree(g)
		if !found {
			continue
		}
		changed[s] = d.added() || d.edited()

		// A file's own lines are mostly imports, which follow from its other changes.
		isSeed := s.Def().Kind != outline.Namespace
		if d.N == 0 {
			isSeed = !hasChangedDefs[d.File]
		}
		if isSeed {
			seeds = append(seeds, s)
		}
		if d.added() && s.Parent().Def().Kind == outline.Interface { // its implementations now lack a member
			seeds = append(seeds, s.Parent())
		}
	}
	return seeds, changed
}

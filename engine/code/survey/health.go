package survey

import (
	"context"
	"fmt"
	"math"
	"strings"

	"mesh/engine/code/index"
	"mesh/engine/code/outline"
)

// Figure is how many of some things are at fault.
type Figure struct {
	Name   string `json:"name"`
	Count  int    `json:"count"`
	Of     int    `json:"of"`
	Weight int    `json:"weight"`
}

// Facts counts the memories about the code that a report covers.
type Facts struct{ Stale, Total int }

// topHotspots is how many of the hottest files are expected to have tests.
const topHotspots = 10

func (sc *scope) health(ctx context.Context, in Sources) (draft, error) {
	if len(sc.core) == 0 {
		return justSummary(noSource), nil
	}
	untested, hot, err := sc.untestedHotspots(in.Past)
	if err != nil {
		return nil, err
	}
	cycles, onCycle, err := sc.filesOnCycles(ctx)
	if err != nil {
		return nil, err
	}
	withDead, err := sc.filesWithDeadCode(ctx)
	if err != nil {
		return nil, err
	}

	figures := []Figure{
		{Name: "hotspots that no test reaches", Count: untested.Total, Of: hot, Weight: 40},
		{Name: "files on an import cycle", Count: onCycle, Of: len(sc.core), Weight: 20},
		{Name: "files with dead code", Count: withDead.Total, Of: len(sc.core), Weight: 20},
		{Name: "stale facts", Count: in.Facts.Stale, Of: in.Facts.Total, Weight: 20},
	}
	figures = without(figures, func(f Figure) bool { return f.Of == 0 })
	score, formula := scoreOf(figures)
	summary := []string{fmt.Sprintf("Health: %d of 100 = %s.", score, formula)}
	if hot == 0 {
		summary = append(summary, "Hotspots are left out, since git has no history to go by here.")
	}

	list := listing(Map{Summary: summary, Score: &score}, []Findings{untested, cycles, withDead})
	return func(n int) Map {
		m := list(max(0, n-len(figures)))
		m.Figures = head(figures, n)
		return m
	}, nil
}

// scoreOf takes from 100 the weighted mean of the shares that are at fault.
func scoreOf(figures []Figure) (score int, formula string) {
	var lost, weights float64
	var terms []string
	for _, f := range figures {
		lost += float64(f.Weight*f.Count) / float64(f.Of)
		weights += float64(f.Weight)
		terms = append(terms, fmt.Sprintf("%d×%d/%d", f.Weight, f.Count, f.Of))
	}
	return int(math.Round(100 * (1 - lost/weights))), fmt.Sprintf("100 × (1 − (%s) / %v)", strings.Join(terms, " + "), weights)
}

// untestedHotspots also says how many hotspots it looked at.
func (sc *scope) untestedHotspots(past Past) (untested Findings, of int, err error) {
	if past == nil {
		return untested, 0, nil
	}
	h, err := past()
	if err != nil {
		return untested, 0, err
	}
	untested.About = "hotspots that no test reaches"
	reached := sc.reachedByTests()
	spots := head(sc.rankHotspots(h), topHotspots)
	for _, spot := range spots {
		if !reached[sc.File(spot.Path)] {
			untested.add(spot.Path, count(spot.Commits, "commit"))
		}
	}
	return untested, len(spots), nil
}

// reachedByTests finds the files that a test uses, or that are a few calls on from there.
func (sc *scope) reachedByTests() map[*index.File]bool {
	const steps = 3
	reached := map[*index.File]bool{}
	depths := make([]int, sc.Size()) // by number; 0 if it is not reached
	reach := func(s index.Symbol, depth int) {
		if depths[sc.Number(s)] == 0 {
			depths[sc.Number(s)] = depth
			reached[s.File] = true
		}
	}
	for step := 1; step <= steps; step++ {
		for _, f := range sc.Files {
			isTest := f.IsTest()
			for e := range sc.Edges(f) {
				from, to := depths[sc.Number(e.From)], depths[sc.Number(e.To)]
				overrides := e.Kind == outline.Inherits && e.From.Def().Kind == outline.Method
				switch {
				case e.Ambiguous:
				case overrides && to > 0: // a call to its base may run it
					reach(e.From, to)
				case isTest || 0 < from && from < step:
					reach(e.To, step)
				}
			}
		}
	}
	return reached
}

func (sc *scope) filesOnCycles(ctx context.Context) (cycles Findings, files int, err error) {
	t, err := sc.tanglesOf(ctx, importsAmong(sc.Files), nil)
	if err != nil {
		return cycles, 0, err
	}
	inScope := setOf(sc.core)
	onCycle := map[*index.File]bool{}
	for _, i := range t.imports {
		if inScope[i.from] {
			onCycle[i.from] = true
		}
	}
	return t.list("import cycles", func(i fileImport) bool { return inScope[i.from] }), len(onCycle), nil
}

// filesWithDeadCode leaves out a library's API, which others may use.
func (sc *scope) filesWithDeadCode(ctx context.Context) (Findings, error) {
	found := Findings{About: "files with dead code"}
	dead, err := sc.findDead(ctx)
	if err != nil {
		return found, err
	}
	listed := map[*index.File]bool{}
	for _, c := range dead {
		if c.doubt != published && !listed[c.File] && sc.change.touches(c.File.Path) {
			listed[c.File] = true
			found.add(c.Place(), c.Name())
		}
	}
	return found, nil
}

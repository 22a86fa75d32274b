package code

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/rank"
)

// Ripple is a file that is likely to change with another.
type Ripple struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

const shownRipples = 8

// The weights of a tie's parts. They were fitted to the commits of the tuning repositories in docs/accuracy.md.
const (
	togetherWeight = 5.2
	twinWeight     = 1.7
	userWeight     = 1.8
	usedWeight     = 0.5
	nameWeight     = 0.7
	activityWeight = 0.5
)

// tie is all that links a file to the one that changes.
type tie struct {
	together   history.Companion
	namesake   bool    // it has the same name, but for the extension and the marks of a test
	twin       bool    // one of the two is the other's test
	uses, used float64 // its part in the edges to the file, and in those from it
	likeness   float64 // the share of words that the two paths have in common
	activity   float64
}

func (t *tie) strength() float64 {
	strength := togetherWeight*math.Sqrt(t.together.Share) + userWeight*math.Sqrt(t.uses) + usedWeight*math.Sqrt(t.used) +
		nameWeight*t.likeness + activityWeight*math.Log1p(t.activity)
	if t.twin {
		strength += twinWeight
	}
	return strength
}

// why gives the evidence of history, and the strongest of the rest.
func (t *tie) why(isTest bool) string {
	var reasons []string
	if t.together.Share > 0 {
		reasons = append(reasons, t.together.Evidence("its"))
	}
	switch {
	case t.twin && isTest:
		reasons = append(reasons, "its test")
	case t.twin:
		reasons = append(reasons, "what it tests")
	case t.uses > 0:
		reasons = append(reasons, "uses it")
	case t.used > 0:
		reasons = append(reasons, "it uses this")
	case t.namesake:
		reasons = append(reasons, "has the same name")
	}
	return strings.Join(reasons, "; ")
}

// ties has each file's tie, by its path.
type ties map[string]*tie

func (ts ties) to(name string) *tie {
	if ts[name] == nil {
		ts[name] = &tie{}
	}
	return ts[name]
}

// ripplesOf names the files that are most likely to change with one, best first. seeds are those of its symbols that change.
func ripplesOf(g *index.Graph, past *history.History, file string, seeds []index.Symbol) []Ripple {
	const activityHalfLife = 50
	ts := ties{}
	for other, companion := range past.Companions(file) {
		ts.to(other).together = companion
	}
	ts.addEdges(g, file, seeds)
	ts.addNamesakes(g, past, file)

	for other, t := range ts {
		t.activity = past.ActivityOf(other, activityHalfLife)
	}

	// Paths are slow to compare, and their likeness counts too little to lift a file from far down.
	const contenders = 5 * shownRipples
	best := head(ts.strongestFirst(slices.Collect(maps.Keys(ts))), contenders)
	words := wordsOfPath(file)
	for _, other := range best {
		ts[other].likeness = sharedPart(words, wordsOfPath(other))
	}
	describe := func(other string) Ripple { return Ripple{other, ts[other].why(isTestPath(other))} }
	return few(ts.strongestFirst(best), shownRipples, describe).First
}

func (ts ties) strongestFirst(files []string) []string {
	strength := make(map[string]float64, len(files))
	for _, file := range files {
		strength[file] = ts[file].strength()
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(cmp.Compare(strength[b], strength[a]), cmp.Compare(a, b)) })
	return files
}

// addEdges ties the files that use the seeds, and those that the seeds use.
func (ts ties) addEdges(g *index.Graph, file string, seeds []index.Symbol) {
	const doubt = 5 // as if there were that many more edges, so that a few prove less
	isSure := func(e index.Edge) bool { return !e.Ambiguous && e.From.File != e.To.File }
	in := filter(g.Into(seeds), func(e index.Edge) bool { return isSure(e) && e.From.File.Path != file })
	for _, e := range in {
		ts.to(e.From.File.Path).uses += 1 / float64(len(in)+doubt)
	}

	isSeed := map[index.Symbol]bool{}
	for _, s := range seeds {
		isSeed[s] = true
	}
	out := filter(slices.Collect(g.Edges(g.Under(file)...)), func(e index.Edge) bool { return isSure(e) && isSeed[e.From] })
	for _, e := range out {
		ts.to(e.To.File.Path).used += 1 / float64(len(out)+doubt)
	}
}

// addNamesakes ties a file's test, header, style sheet and the like. A name that is all over the tree counts only in the file's folder.
func (ts ties) addNamesakes(g *index.Graph, past *history.History, file string) {
	const common = 3
	stem := stemOf(file)
	namesakes := map[string]bool{}
	consider := func(other string) {
		if other != file && stem != "" && strings.Contains(other, stem) && stemOf(other) == stem {
			namesakes[other] = true
		}
	}
	for _, f := range g.Files {
		consider(f.Path)
	}
	for other := range past.Tracked() {
		consider(other)
	}

	for other := range namesakes {
		isTied := len(namesakes) < common || path.Dir(other) == path.Dir(file)
		if isTied && !guard.HasSecret(other) { // git's list of files has not passed the guard
			t := ts.to(other)
			t.namesake = true
			t.twin = index.Reads(other) && isTestPath(other) != isTestPath(file)
		}
	}
}

// stemOf is a file's name without its extensions and the marks of a test.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	for _, mark := range []string{"test_", "test-"} {
		stem = strings.TrimPrefix(stem, mark)
	}
	for _, mark := range []string{"_test", "-test", "_spec", "_unittest", "Test", "Tests", "Spec"} {
		stem = strings.TrimSuffix(stem, mark)
	}
	return stem
}

func isTestPath(file string) bool { return (&index.File{Path: file}).IsTest() }

func wordsOfPath(file string) map[string]bool {
	words := map[string]bool{}
	for _, token := range rank.Tokens(strings.TrimSuffix(file, path.Ext(file))) {
		word := strings.TrimSuffix(token.Text, "s")
		if token.Kind != rank.Identifier && word != "test" && word != "spec" {
			words[word] = true
		}
	}
	return words
}

// sharedPart is Dice's coefficient of two sets.
func sharedPart(a, b map[string]bool) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

// Forgotten names the files that usually change with those of a diff, and that it leaves alone. The most usual come first.
func Forgotten(past *history.History, changes []git.FileChange) []Ripple {
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
		changed[change.From] = true
	}

	usual := map[string]history.Companion{}
	why := map[string]string{}
	for _, change := range changes {
		known := change.Path
		if change.From != "" && !past.Knows(known) { // the rename is not committed yet
			known = change.From
		}
		for other, companion := range past.Companions(known) {
			if !changed[other] && companion.IsUsual() && companion.Lately() > usual[other].Lately() {
				usual[other] = companion
				why[other] = companion.Evidence(change.Path + "'s")
			}
		}
	}
	best := slices.SortedFunc(maps.Keys(usual), func(a, b string) int {
		return cmp.Or(cmp.Compare(usual[b].Lately(), usual[a].Lately()), cmp.Compare(a, b))
	})
	return few(best, shownRipples, func(other string) Ripple { return Ripple{other, why[other]} }).First
}

package code

import (
	"context"
	"fmt"
	"slices"

	"mesh/engine/choice"
	"mesh/engine/code/index"
	"mesh/engine/code/survey"
	"mesh/engine/topic"
)

// Direction is which way edges are followed.
type Direction string

const (
	Upstream   Direction = "upstream"   // to what depends on a symbol
	Downstream Direction = "downstream" // to what it depends on
	Both       Direction = "both"
)

// Choices lists the directions.
func (Direction) Choices() []Direction { return []Direction{Upstream, Downstream, Both} }

// Reach is how far impact is followed.
type Reach struct {
	Direction Direction
	Depth     *int
}

const (
	defaultDepth = 2
	maxDepth     = 10

	shownDependents = 40
	shownUnresolved = 15
	shownMentioned  = 10
	shownTests      = 30
	shownRoutes     = 30
)

// check fills in the defaults, and refuses what is out of range.
func (r *Reach) check() error {
	if r.Depth == nil {
		r.Depth = new(defaultDepth)
	}
	if *r.Depth < 1 || *r.Depth > maxDepth {
		return fmt.Errorf("depth is %d: give 1 to %d", *r.Depth, maxDepth)
	}
	return choice.Pick("direction", &r.Direction, Upstream)
}

// Effects is what a change to some symbols may touch.
type Effects struct {
	Dependents   Some           `json:"dependents"`
	Files        int            `json:"dependent_files,omitempty"`
	Unresolved   Some           `json:"unresolved,omitzero"` // what may use it, the likeliest first
	MentionedIn  Few[Mentioned] `json:"mentioned_in,omitzero"`
	NoUsers      bool           `json:"no_users,omitempty"` // nothing uses, may use or mentions it, and no framework is known to call it
	Caveat       string         `json:"caveat,omitempty"`   // why NoUsers is not set although no use was found
	Routes       []string       `json:"routes,omitempty"`
	MoreRoutes   int            `json:"more_routes,omitempty"`
	Tests        []string       `json:"tests,omitempty"` // files, nearest first
	MoreTests    int            `json:"more_tests,omitempty"`
	Dependencies Some           `json:"dependencies,omitzero"`
}

// Impacted is the impact of a symbol, file, folder or diff.
type Impacted struct {
	Ambiguity
	Of   *Mention `json:"of,omitempty"`
	Diff *Diffed  `json:"diff,omitempty"`
	*Effects
	// ChangedWith is the files that are likely to change too. Of a diff, it is those that usually do and have not.
	ChangedWith []Ripple `json:"changed_with,omitempty"`

	Topic topic.Topic `json:"-"` // of the symbol, file or folder
}

// Impact tells what depends on a symbol, file or folder, here and in linked repositories.
func Impact(ctx context.Context, g *index.Graph, linked []Linked, name Name, reach Reach) (Impacted, error) {
	if err := reach.check(); err != nil {
		return Impacted{}, err
	}
	subject, err := name.find(g)
	if err != nil {
		return Impacted{}, err
	}

	r := newReader(g)
	if subject.isAmbiguous() {
		ambiguity, err := r.ambiguity(subject)
		return Impacted{Ambiguity: ambiguity}, err
	}
	if file := subject.unparsed; file != "" {
		return Impacted{Of: new(mentionUnparsed(file)), ChangedWith: ripplesOf(g, name.past(), file, nil), Topic: topic.Topic{Path: file}}, nil
	}
	of, err := r.mentionSubject(subject)
	if err != nil {
		return Impacted{}, err
	}

	walk := impactWalk{graph: g, linked: linked, reach: reach, seeds: seedsOf(g, subject), shown: shownDependents}
	effects, err := walk.effects(ctx)
	if err != nil {
		return Impacted{}, err
	}
	if reach.Direction != Downstream && effects.showsNoUse() {
		if err := effects.judgeDisuse(ctx, g, linked, subject); err != nil {
			return Impacted{}, err
		}
	}
	impact := Impacted{Of: &of, Effects: effects, Topic: topic.Topic{Path: subject.folder}}
	if subject.folder == "" {
		impact.Topic = topicOf(g, subject.symbols[0])
		impact.ChangedWith = ripplesOf(g, name.past(), subject.symbols[0].File.Path, walk.seeds)
	}
	return impact, nil
}

func (e *Effects) showsNoUse() bool {
	return e.Dependents.Total+e.Unresolved.Total+e.MentionedIn.Total+len(e.Tests) == 0
}

// judgeDisuse sets NoUsers or Caveat. An agent deletes code on the strength of the first, so any trace of a use gives the second.
func (e *Effects) judgeDisuse(ctx context.Context, g *index.Graph, linked []Linked, s subject) (err error) {
	doubt := survey.ByFramework
	if s.folder == "" {
		doubt, err = survey.DoubtOfDisuse(ctx, g, Graphs(linked), s.symbols)
		if err != nil {
			return err
		}
	}
	e.NoUsers = doubt == ""
	if !e.NoUsers {
		e.Caveat = "No use was found, but " + doubt + "."
	}
	return nil
}

func (r *reader) mentionSubject(s subject) (Mention, error) {
	switch {
	case s.folder != "":
		return Mention{Name: s.folder, Kind: "folder", At: s.folder}, nil
	case s.symbols[0].N == 0:
		return mention(s.symbols[0]), nil
	}
	return r.withSignature(s.symbols[0])
}

// seedsOf lists the symbols that a walk starts from: the subject, and all that is part of it.
func seedsOf(g *index.Graph, s subject) []index.Symbol {
	if s.folder != "" {
		var seeds []index.Symbol
		for _, f := range g.Under(s.folder) {
			seeds = append(seeds, f.Symbols()...)
		}
		return seeds
	}

	first := s.symbols[0]
	switch {
	case first.N == 0:
		return first.File.Symbols()
	case first.Def().Kind.IsType():
		return slices.Concat(s.symbols, members(g, first))
	}
	return s.symbols
}

// impactWalk finds the effects of a change to its seeds.
type impactWalk struct {
	graph  *index.Graph
	linked []Linked
	reach  Reach
	seeds  []index.Symbol
	shown  int // how many dependents and dependencies are listed

	// The rest is set only for a diff, which shows some things without a walk.
	ofDiff   bool
	loss                           // the starts of its edges count as one hop away
	touched  []hop                 // from the tests and routes that it changes
	reported map[index.Symbol]bool // the reply names these already
}

func (w *impactWalk) effects(ctx context.Context) (*Effects, error) {
	effects := &Effects{Dependents: Some{First: []Mention{}}}
	if w.reach.Direction != Upstream {
		effects.Dependencies = few(downstream(w.graph, w.seeds, *w.reach.Depth), w.shown, w.mentionDependency)
	}
	if w.reach.Direction == Downstream {
		return effects, nil
	}

	direct := slices.Concat(w.dangling[w.graph], usesOf(w.graph, w.seeds))
	mentioned, err := w.mentioned(ctx, direct)
	if err != nil {
		return nil, err
	}
	effects.MentionedIn = few(mentioned, shownMentioned, (*mentioningFile).describe)

	hops, foreign, err := w.upstreamHops(direct)
	if err != nil {
		return nil, err
	}
	effects.Unresolved = few(slices.Concat(w.unresolved(direct), foreign), shownUnresolved, w.mentionSuspect)

	var dependents []hop
	files := map[*index.File]bool{}
	listed := map[index.Symbol]bool{}
	for _, h := range hops {
		if h.depth > *w.reach.Depth || h.From.File.IsTest() || w.reported[h.From] || listed[h.From] {
			continue
		}
		dependents = append(dependents, h)
		files[h.From.File] = true
		listed[h.From] = true
	}

	effects.Dependents = few(dependents, w.shown, w.mentionDependent)
	effects.Files = len(files)
	effects.addTestsAndRoutes(slices.Concat(w.touched, hops), mountsIn(w.graph))
	return effects, nil
}

// upstreamHops walks to the dependents in all repositories, and lists the nearest first. It also gives the suspects in the linked ones.
func (w *impactWalk) upstreamHops(direct []index.Edge) (hops []hop, suspects []suspect, err error) {
	g := w.graph
	depth := *w.reach.Depth
	own := upstream(g, w.seeds, direct, 1, depth)

	hops = own
	for _, other := range w.linked {
		foreign, leads, err := other.dependentsOf(g, w.seeds, own, depth)
		if err != nil {
			return nil, nil, err
		}
		foreign = append(foreign, other.upstream(nil, w.dangling[other.Graph], 1, depth)...)
		hops = append(hops, foreign...)
		suspects = append(suspects, other.suspects(slices.Concat(leads, w.danglingLeads[other.Graph]), foreign)...)
	}
	slices.SortStableFunc(hops, func(a, b hop) int { return a.depth - b.depth })
	return hops, suspects, nil
}

func (w *impactWalk) mentionDependent(h hop) Mention {
	m := mentionUser(h.Edge, h.also...)
	if isRoute(h.From) && h.repo == "" {
		m.Name = mountsIn(w.graph).names(h.From)[0]
	}
	return w.withPath(m, h, h.To)
}

// mentionSuspect leaves out the confidence of its edge, since the list's name and order say all that is known.
func (w *impactWalk) mentionSuspect(c suspect) Mention {
	m := w.mentionDependent(c.hop)
	m.Confidence = 0
	m.Ambiguous = false
	return m
}

func (w *impactWalk) mentionDependency(h hop) Mention {
	return w.withPath(mentionTarget(h.Edge), h, h.From)
}

// withPath adds how the walk came to a symbol. It does not name the one symbol that was asked about.
func (w *impactWalk) withPath(m Mention, h hop, via index.Symbol) Mention {
	m.Depth = h.depth
	m.Repo = h.repo
	if w.ofDiff || len(w.seeds) != 1 || via != w.seeds[0] {
		m.Via = via.Name()
	}
	return m
}

func (e *Effects) addTestsAndRoutes(hops []hop, mounts *mounts) {
	seen := map[*index.File]bool{}
	for _, h := range hops {
		file := h.From.File
		isTest := file.IsTest()
		switch {
		case isTest && !seen[file] && !isFixture(h.From):
			seen[file] = true
			e.addTest(h.repo, file.Path)
		case !isTest && isRoute(h.From):
			if h.repo != "" {
				e.Routes = append(e.Routes, h.From.Def().Name)
			} else {
				e.Routes = append(e.Routes, mounts.names(h.From)...)
			}
		}
	}
	e.MoreRoutes = max(0, len(e.Routes)-shownRoutes)
	e.Routes = head(e.Routes, shownRoutes)
}

func (e *Effects) addTest(repo, path string) {
	switch {
	case len(e.Tests) == shownTests:
		e.MoreTests++
	case repo != "":
		e.Tests = append(e.Tests, repo+":"+path)
	default:
		e.Tests = append(e.Tests, path)
	}
}

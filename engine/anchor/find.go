package anchor

import (
	"path"
	"slices"
	"strings"

	"mesh/engine/git"
)

// Found is a fact's anchors, and where they are in the tree.
type Found struct {
	Set    Set
	Places []Place
}

// Place is a file, folder or glob that a fact rests on.
type Place struct {
	Path   string `json:"path"`
	Cited  string `json:"cited,omitempty"`  // how the fact or its writer spelled it, if they did
	Former bool   `json:"former,omitempty"` // it has moved away from here
}

// Find gives each of some facts its anchors in a tree.
func Find(t *Tree, facts ...Fact) ([]Found, error) {
	finders := make([]*finder, len(facts))
	for i, fact := range facts {
		finders[i] = &finder{tree: t, statement: parse(fact)}
		if err := finders[i].findPlaces(); err != nil {
			return nil, err
		}
	}

	// Each step serves all the facts at once, and is only for the names that the steps before it left open.
	search := func(words []string) error { return t.searchBeside(words, mereQualifiers(finders)) }
	for _, look := range []struct {
		up    func([]string) error
		wants func(*finder) []name
	}{
		{t.lookUp, (*finder).openNames},
		{search, (*finder).namesWorthASearch},
	} {
		var words []string
		for _, f := range finders {
			for _, n := range look.wants(f) {
				words = append(words, searchWords(n.text)...)
			}
		}
		if err := look.up(words); err != nil {
			return nil, err
		}
		for _, f := range finders {
			if err := f.findDefinitions(); err != nil {
				return nil, err
			}
		}
	}

	found := make([]Found, len(facts))
	for i, f := range finders {
		var err error
		found[i], err = f.finish()
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// mereQualifiers lists the words that do nothing but qualify names that are worth a search.
func mereQualifiers(finders []*finder) []string {
	var qualifiers, others []string
	for _, f := range finders {
		searched := f.namesWorthASearch()
		for _, n := range f.subjects {
			others = append(others, searchWord(n.text))
			if slices.Contains(searched, n) {
				qualifiers = append(qualifiers, qualifierOf(n.text))
			} else {
				others = append(others, qualifierOf(n.text))
			}
		}
	}
	return filter(qualifiers, func(w string) bool { return !slices.Contains(others, w) })
}

// finder gathers the anchors of one fact.
type finder struct {
	*statement
	tree *Tree

	subjects []name // the names that it may rest on
	places   []Place
	files    []*file  // of those places
	others   []Anchor // on folders, globs and files that are not written yet
	choices  []choice
}

// choice is a piece that the fact rests on.
type choice struct {
	*piece
	name    string // the name in the fact that led to it
	guessed bool
	twins   bool
	entry   bool // it is a dependency, whose version matters only if the fact cites it
	listed  bool // it is a type whose members the fact lists
}

// findPlaces resolves the files, folders and globs that the fact is given or cites, and the names that those files define.
func (f *finder) findPlaces() error {
	for _, cited := range slices.Concat(f.Files, f.paths) {
		if err := f.addPlace(cited); err != nil {
			return err
		}
	}
	f.subjects = filter(f.names, func(n name) bool { return !f.isDenied(n) })
	for _, n := range f.subjects {
		f.choose(n, answering(f.files, n.text), true)
	}
	return nil
}

func (f *finder) addPlace(cited string) error {
	name, inside := git.Relative(f.tree.repo.Root, f.tree.repo.Root, cited)
	if !inside || name == "." || len(f.places) == maxAnchors {
		return nil
	}
	found, err := f.tree.file(name)
	if err != nil {
		return err
	}
	if found == nil && isGlob(name) {
		return f.addGlob(name, cited)
	}
	if found == nil && f.Moved[cited] != "" {
		found, err = f.tree.file(f.Moved[cited])
		if err != nil {
			return err
		}
	}
	if found == nil && isFileName(name) {
		found, err = f.tree.fileCalled(name)
		if err != nil {
			return err
		}
	}

	if found != nil {
		name = found.path
	}
	isKnown := slices.ContainsFunc(f.places, func(p Place) bool { return p.Path == name })
	mayBeWrittenSoon := slices.Contains(f.Files, cited)
	if isKnown || found == nil && !mayBeWrittenSoon {
		return nil
	}
	f.places = append(f.places, Place{Path: name, Cited: cited})
	switch {
	case found == nil:
	case found.folder:
		f.others = append(f.others, Anchor{Kind: OnFolder, Path: hashOf(name), Cited: hashOf(cited)})
	default:
		f.files = append(f.files, found)
	}
	return nil
}

// fileCalled finds the one file whose path ends in a name such as token.go or auth/token.go.
func (t *Tree) fileCalled(name string) (*file, error) {
	listed, err := t.listed()
	if err != nil {
		return nil, err
	}
	matches := filter(listed, func(path string) bool { return strings.HasSuffix(path, "/"+name) })
	if len(matches) > 1 {
		matches = slices.DeleteFunc(matches, isPeripheral)
	}
	if len(matches) == 1 {
		return t.file(matches[0])
	}
	return nil, nil
}

// openNames lists the names that have led to no piece yet.
func (f *finder) openNames() []name {
	return filter(f.subjects, func(n name) bool {
		isChosen := slices.ContainsFunc(f.choices, func(c choice) bool { return c.name == n.text })
		isPartOfFiles := !n.certain && len(f.files) > 0
		return !isChosen && !isPartOfFiles && !strings.HasPrefix(n.text, "-")
	})
}

// namesWorthASearch lists the names that may be config keys or settings, when the fact has nothing else to rest on.
func (f *finder) namesWorthASearch() []name {
	if len(f.files) > 0 || slices.ContainsFunc(f.choices, func(c choice) bool { return !c.guessed }) {
		return nil
	}
	const shortest = 4
	return filter(f.subjects, func(n name) bool { return n.certain && len(searchWord(n.text)) >= shortest })
}

func (f *finder) findDefinitions() error {
	for _, n := range f.openNames() {
		pieces, err := f.definitionsOf(n)
		if err != nil {
			return err
		}
		f.choose(n, pieces, false)
	}
	return nil
}

// definitionsOf finds the pieces anywhere in the tree that a name may mean.
func (f *finder) definitionsOf(n name) ([]*piece, error) {
	pieces, err := f.tree.definitions(n.text)
	if err != nil {
		return nil, err
	}
	if !n.certain || n.isPlainWord() {
		return filter(pieces, func(p *piece) bool { return p.name == n.text && p.file.isCode && !isPeripheral(p.file.path) }), nil
	}
	last := name{text: searchWord(n.text)}
	if len(pieces) == 0 && last.text != n.text && !last.isPlainWord() {
		return f.tree.definitions(last.text) // the qualifier may be a variable, as in config.isBundled
	}
	return pieces, nil
}

// choose takes, of the pieces that answer to a name, the one that the rest of the fact fits best.
func (f *finder) choose(n name, pieces []*piece, inGivenFile bool) {
	const mostNamesakes = 4
	if len(pieces) == 0 {
		return
	}
	best := f.bestFitting(n.text, pieces)
	mayBeAWord := !n.certain || n.isPlainWord() && !inGivenFile
	if len(best) > mostNamesakes || len(best) > 1 && mayBeAWord {
		return
	}
	for _, p := range best {
		if f.isChosen(p) {
			continue
		}
		twins := filter(pieces, func(other *piece) bool { return other.name == p.name })
		guessed := len(best) > 1 || !f.surelyMeans(n, p, inGivenFile)
		f.choices = append(f.choices, choice{piece: p, name: n.text, guessed: guessed, twins: len(twins) > 1})
	}
}

// surelyMeans tells the piece that a name refers to from one that may have that name by chance.
func (f *finder) surelyMeans(n name, p *piece, inGivenFile bool) bool {
	switch {
	case !p.answersTo(n.text):
		return false
	case !n.certain:
		return inGivenFile && !p.isType // "Config is read once" is seldom about a type Config
	case n.isPlainWord():
		return inGivenFile || len(f.files) == 0
	}
	return true
}

// isParameter reports a name that one of the fact's functions takes. A field of that name elsewhere is another thing.
func (f *finder) isParameter(name string) bool {
	isLowerCase := name != "" && name[:1] == strings.ToLower(name[:1]) // unlike a parameter's type
	return isLowerCase && slices.ContainsFunc(f.choices, func(c choice) bool {
		return c.name != name && slices.ContainsFunc(c.signatures(), probe{text: name}.isSpelledBy)
	})
}

// chooseListedTypes adds a type of which the fact names several members, since such a list is wrong once the type gains one.
func (f *finder) chooseListedTypes() {
	const several = 3
	for _, file := range f.homeFiles() {
		for _, p := range file.pieces {
			members := filter(f.choices, func(c choice) bool { return !c.callable && c.isMemberOf(p) })
			if len(members) >= several && !f.isChosen(p) {
				f.choices = append(f.choices, choice{piece: p, guessed: true, listed: true})
			}
		}
	}
}

// finish adds what the fact rests on without naming it, and turns the choices into anchors.
func (f *finder) finish() (Found, error) {
	f.choices = filter(f.choices, func(c choice) bool { return !f.isParameter(c.name) })
	if err := f.findInManifests(); err != nil {
		return Found{}, err
	}
	f.chooseListedTypes()
	checkable := f.isCheckable()
	if !checkable {
		if err := f.guess(); err != nil {
			return Found{}, err
		}
	}

	anchors := f.others
	for _, c := range f.choices {
		anchors = append(anchors, f.anchorOn(c, checkable))
		if !slices.ContainsFunc(f.places, func(p Place) bool { return p.Path == c.file.path }) {
			f.places = append(f.places, Place{Path: c.file.path})
		}
	}
	for _, given := range f.files {
		if !slices.ContainsFunc(f.choices, func(c choice) bool { return c.file == given }) {
			anchors = append(anchors, f.anchorOnFile(given, checkable))
		}
	}
	if f.denies && !checkable {
		anchors = append(anchors, f.absences()...)
	}

	found := Found{Set: Set{Version: version, Fact: f.hash(), Anchors: anchors[:min(len(anchors), maxAnchors)]}, Places: f.places}
	if len(anchors) == 0 {
		return found, nil
	}
	var err error
	found.Set.Base, err = f.tree.date()
	return found, err
}

func (f *finder) anchorOn(c choice, checkable bool) Anchor {
	a := Anchor{Path: hashOf(c.file.path), Cited: f.citation(c.file.path), Piece: hashOf(c.piece.name), Guessed: c.guessed, Twins: c.twins}
	if c.name != "" {
		a.Name = hashOf(c.name)
	}
	a.Values, _ = valuesIn(c.piece, f.statement)
	if f.tree.isIgnored(c.file.path) {
		return a
	}
	a.Type = c.isType
	a.Deprecated = c.isDeprecated() || f.terms[stemOf("deprecated")]
	switch {
	case c.listed:
		a.Scope = WholePiece
	case !checkable && !c.entry:
		a.Scope = scopeFor(c.piece, f.statement)
	}
	a.Uses = usesIn(c.piece, f.probesWithin(a.Scope, c.name))
	a.Fingerprint = fingerprint(c.piece, a.Scope, f.statement)
	return a
}

// anchorOnFile is the last resort. Any change counts only in a file that was given, for a fact that rests on nothing else.
func (f *finder) anchorOnFile(given *file, checkable bool) Anchor {
	a := Anchor{Kind: OnFile, Path: hashOf(given.path), Cited: f.citation(given.path)}
	if checkable || given.opaque || f.tree.isIgnored(given.path) {
		return a
	}
	whole := given.whole()
	isGiven := slices.ContainsFunc(f.Files, func(cited string) bool { return hashOf(cited) == a.Cited })
	switch {
	case len(statementsWithin(RelatedLines, whole, f.statement)) > 0:
		a.Scope = RelatedLines
	case isGiven && len(f.choices) == 0:
		a.Scope = WholePiece
	default:
		return a
	}
	a.Fingerprint = fingerprint(whole, a.Scope, f.statement)
	return a
}

// citation is the hash of how the fact spells a path, or 0.
func (f *finder) citation(name string) Hash {
	for _, p := range f.places {
		if p.Path == name && p.Cited != "" {
			return hashOf(p.Cited)
		}
	}
	return 0
}

// cites reports whether the fact's own text names a file.
func (s *statement) cites(name string) bool {
	return slices.ContainsFunc(s.paths, func(cited string) bool { return strings.HasSuffix("/"+name, "/"+path.Clean(cited)) })
}

package anchor

import (
	"cmp"
	"slices"
	"strings"
)

// Level is how badly a fact has fared. Stores keep these numbers.
type Level int

const (
	Holds     Level = iota
	Elsewhere       // the tree never had the code that the fact was learned on
	Doubtful        // its code has changed in a way that Mesh cannot judge
	Stale           // its code is gone or deprecated, or has another value
)

// Anchored is a fact with its anchors.
type Anchored struct {
	Fact
	Set Set
}

// Verdict is how a fact stands in a tree.
type Verdict struct {
	Level  Level
	Reason string
	Gone   bool // the reason is that something it rests on is no longer there
	State  Hash // it differs for each state of the code behind a reason
	Places []Place

	// The verdict can change only when one of these does.
	Watch        []string // files and folders, besides the places
	FollowsHead  bool     // the commit that is checked out
	FollowsEdits bool     // any uncommitted file

	judge *judge
	worst *hold
}

// finding is how one anchor has fared.
type finding struct {
	level  Level
	reason string
}

// judge works out the verdict on one fact.
type judge struct {
	*statement
	tree  *Tree
	base  int64
	at    int64
	holds []*hold
}

// hold is an anchor, with what has become of it.
type hold struct {
	Anchor
	finding
	cited   string // how the fact spells its path
	path    string // where it was; empty if no file has or had a path with that hash
	last    string // where it was renamed to, if it is gone from there too
	file    *file  // where it is now; nil if it is gone
	now     *piece
	gone    bool
	renamed bool // its file was

	watch        []string
	followsHead  bool
	followsEdits bool

	// For Trace: the files whose history may show the change, and whether a version of one is from before it.
	trail   []string
	holdsIn func(*file) bool
}

// Judge compares the anchors of some facts with a tree.
func Judge(t *Tree, facts ...Anchored) ([]Verdict, error) {
	judges := make([]*judge, len(facts))
	for i, fact := range facts {
		judges[i] = &judge{statement: parse(fact.Fact), tree: t, base: fact.Set.Base, at: fact.Set.At}
		for _, a := range fact.Set.Anchors {
			judges[i].holds = append(judges[i].holds, &hold{Anchor: a})
		}
	}
	if err := locate(t, judges); err != nil {
		return nil, err
	}

	verdicts := make([]Verdict, len(facts))
	err := inParallel(t.ctx, len(judges), func(i int) (err error) {
		verdicts[i], err = judges[i].verdict()
		return err
	})
	return verdicts, err
}

func (j *judge) verdict() (Verdict, error) {
	v := Verdict{judge: j}
	for _, h := range j.holds {
		if err := j.examine(h); err != nil {
			return v, err
		}
		if h.level > v.Level {
			v.Level = h.level
			v.Reason = h.reason
			v.Gone = h.gone
			v.worst = h
		}

		place := Place{Path: h.path, Cited: h.cited}
		if h.file != nil {
			place.Path = h.file.path
		}
		if place.Path != "" && !slices.ContainsFunc(v.Places, func(p Place) bool { return p.Path == place.Path }) {
			v.Places = append(v.Places, place)
		}
		if h.path != "" && h.path != place.Path {
			v.Places = append(v.Places, Place{Path: h.path, Former: true})
		}
		v.Watch = append(v.Watch, h.watch...)
		v.FollowsHead = v.FollowsHead || h.followsHead
		v.FollowsEdits = v.FollowsEdits || h.followsEdits
	}

	switch h := v.worst; {
	case h == nil:
	case h.now == nil:
		v.State = hashOf(v.Reason)
	case j.tree.isIgnored(h.now.file.path):
		if h.Fingerprint != 0 { // git did not ignore the file when the anchor was made, so the reason may quote it
			v.Reason = h.now.String() + " has changed"
		}
		v.State = hashOf(v.Reason)
	default:
		v.State = hashOf(v.Reason) + hashTokens(h.now.tokens())
	}
	return v, nil
}

// examine fills in an anchor's finding.
func (j *judge) examine(h *hold) error {
	if h.Kind == OnGlob {
		return j.examineGlob(h)
	}
	if h.file != nil {
		h.trail = append(h.trail, h.file.path)
	}
	if h.last != "" {
		h.trail = append(h.trail, h.last)
	}
	if h.path != "" && !slices.Contains(h.trail, h.path) {
		h.trail = append(h.trail, h.path)
	}
	h.holdsIn = func(f *file) bool { return j.holdsIn(h, f) }

	switch {
	case h.Kind == OnAbsence:
		j.examineAbsence(h)
		return nil
	case h.file == nil, h.Kind == OnDefinition && h.now == nil:
		return j.examineLoss(h)
	case h.Kind == OnFolder, h.Kind == OnFile && h.Scope == CitedOnly:
	case h.file.opaque:
		h.finding = finding{Doubtful, h.file.path + " can no longer be read"}
	case h.Kind == OnFile:
		h.now = h.file.whole()
		h.finding = j.compare(h.Anchor, h.now)
	default:
		h.finding = j.compare(h.Anchor, h.now)
	}
	if h.level == Holds {
		j.examinePlace(h)
	}
	return nil
}

// holdsIn reports whether an anchor fares better in some version of its file than it does now.
func (j *judge) holdsIn(h *hold, f *file) bool {
	if f == nil {
		return false
	}
	p := f.whole()
	if h.Kind == OnDefinition {
		p = f.piece(h.Piece)
	}
	switch {
	case p == nil:
		return false
	case h.gone, h.Kind == OnFolder, h.Kind == OnFile && h.Scope == CitedOnly:
		return true
	}
	return j.compare(h.Anchor, p).level < h.level
}

// compare finds the worst way in which a piece differs from what an anchor recorded.
func (j *judge) compare(a Anchor, p *piece) finding {
	var worst finding
	for _, value := range a.Values {
		if found := value.check(p, j.statement); found.level > worst.level {
			worst = found
		}
	}
	if a.Fingerprint == 0 { // the file is ignored by git, so nothing else of it was kept, and nothing may be quoted
		if worst.level != Holds {
			worst.reason = p.String() + " has another value"
		}
		return worst
	}

	switch {
	case worst.level == Stale:
		return worst
	case p.isDeprecated() && !a.Deprecated && a.Guessed:
		return finding{Doubtful, p.String() + " is deprecated"}
	case p.isDeprecated() && !a.Deprecated:
		return finding{Stale, p.String() + " is deprecated"}
	case worst.level != Holds:
		return worst
	case a.Type && !p.isType:
		return finding{Doubtful, p.String() + " is no longer a type"}
	case a.Kind == OnDefinition && hashOf(p.name) != a.Piece:
		return finding{Doubtful, j.nameOf(a.Name) + " is now " + p.String()}
	}
	if a.Kind == OnDefinition {
		probes := j.probesWithin(a.Scope, j.nameOf(a.Name))
		if change := changedUse(probes, a.Uses, usesIn(p, probes)); change != "" {
			return finding{Doubtful, p.String() + " " + change}
		}
	}
	if a.Scope != CitedOnly && fingerprint(p, a.Scope, j.statement) != a.Fingerprint {
		return finding{Doubtful, p.String() + " has changed"}
	}
	return finding{}
}

// examineLoss gives the finding for something that is nowhere to be found.
func (j *judge) examineLoss(h *hold) error {
	name := cmp.Or(j.nameOf(h.Name), j.commandOf(h.Piece))
	h.gone = true
	switch {
	case h.file != nil && (h.file.opaque || h.file.broken && h.file.mayDeclare(searchWord(name))):
		h.finding = finding{Doubtful, h.file.path + " can no longer be read in full"}
		h.gone = false
	case h.file == nil && h.path != "" && (h.cited != "" || name == ""):
		h.finding = finding{Stale, h.path + " was deleted"}
	case name == "" && h.file != nil:
		h.finding = finding{Stale, "the part of " + h.file.path + " that it rests on is gone"}
	case name == "":
		h.finding = finding{Stale, "the file that it rests on is gone"}
	case h.file != nil: // under its present name
		h.finding = finding{Stale, name + " is gone from " + h.file.path}
	case h.path != "":
		h.finding = finding{Stale, name + " is gone from " + h.path}
	default:
		h.finding = finding{Stale, name + " is gone"}
	}
	isFileGone := h.file == nil && h.cited != ""
	if h.Guessed && !isFileGone {
		h.level = Doubtful
	}

	// It may come back in any file. While an edit is under way, it is likely to.
	uncommitted, err := j.tree.uncommitted()
	h.followsHead = true
	h.followsEdits = slices.Contains(uncommitted, h.path)
	return err
}

// mayDeclare reports whether a line of a file looks like the declaration of a word.
func (f *file) mayDeclare(word string) bool {
	return word == "" || slices.ContainsFunc(f.lines, func(line string) bool {
		before, _, found := strings.Cut(line, word)
		return found && declarationOdds(before) > 0
	})
}

// examinePlace minds a move only if the fact says where the piece is.
func (j *judge) examinePlace(h *hold) {
	if h.file.path == h.path || !slices.Contains(j.paths, h.cited) || j.cites(h.file.path) {
		return
	}
	name := j.nameOf(h.Name)
	if name == "" {
		return
	}
	reason := name + " is now in " + h.file.path
	switch {
	case len(h.Values) == 0 && j.isAboutPlace(j.besides([]string{name})):
		h.finding = finding{Stale, reason}
	case !h.renamed: // the file that the fact names is still there, and would mislead
		h.finding = finding{Doubtful, reason}
	}
	h.trail = []string{h.path}
}

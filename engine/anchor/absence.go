package anchor

import (
	"slices"
)

// A fact that denies something, as in "routers cannot be loaded lazily", rests on what its files do not have.
// It is put in doubt when one of them gains such a word, wherever that is.

// absences anchors the fact on the words that each of its files lacks.
func (f *finder) absences() (anchors []Anchor) {
	for _, file := range f.homeFiles() {
		a := Anchor{Kind: OnAbsence, Path: hashOf(file.path), Guessed: true}
		for _, p := range f.probes("") {
			if !p.isIn(file) {
				a.Lacks = append(a.Lacks, hashOf(p.text))
			}
		}
		if len(a.Lacks) > 0 && !file.opaque && !f.tree.isIgnored(file.path) {
			anchors = append(anchors, a)
		}
	}
	return anchors
}

// gainedBy finds a word that a file lacked and now has.
func (j *judge) gainedBy(a Anchor, f *file) (probe, bool) {
	for _, p := range j.probes("") {
		if slices.Contains(a.Lacks, hashOf(p.text)) && p.isIn(f) {
			return p, true
		}
	}
	return probe{}, false
}

// examineAbsence leaves the loss of the file to the fact's other anchors.
func (j *judge) examineAbsence(h *hold) {
	if h.file == nil {
		return
	}
	gained, found := j.gainedBy(h.Anchor, h.file)
	if !found {
		return
	}
	h.finding = finding{Doubtful, h.file.path + " now has " + gained.String()}
	h.now = h.file.whole()
	h.holdsIn = func(f *file) bool { return f != nil && !gained.isIn(f) }
}

package anchor

import (
	"slices"
	"strconv"
	"strings"

	"mesh/engine/identifier"
)

// Use is the ways in which a piece uses one of a fact's words.
type Use uint8

const (
	mentions Use = 1 << iota
	calls
	takes // as a parameter

	// For a glob:
	inSomeFiles
	inAllFiles
)

// probe is a word of a fact that is looked for in code.
type probe struct {
	text string
	term string // the stem of a plain word, which is also found inside identifiers; empty for a name
}

// String quotes a plain word, to tell it from a name.
func (p probe) String() string {
	if p.term == "" {
		return p.text
	}
	return strconv.Quote(p.text)
}

// maxProbes keeps the anchors of a long text small.
const maxProbes = 32

// probes lists a fact's names and words, but for those that only say which piece it is about.
func (s *statement) probes(subject string) []probe {
	own := strings.Split(subject, ".")
	var probes []probe
	add := func(p probe) {
		if !slices.Contains(own, p.text) && !slices.Contains(probes, p) && len(probes) < maxProbes {
			probes = append(probes, p)
		}
	}
	for _, n := range s.names {
		if n.certain {
			add(probe{text: strings.TrimLeft(identifier.Last(n.text), "-")})
		}
	}
	for _, w := range s.words {
		add(probe{text: w, term: stemOf(w)})
	}
	return probes
}

// probesWithin leaves the plain words to the fingerprint, if there is one to compare.
func (s *statement) probesWithin(scope Scope, subject string) []probe {
	return filter(s.probes(subject), func(p probe) bool { return p.term == "" || scope == CitedOnly })
}

// usesIn records how a piece uses each probe. Those that it does not use are left out.
func usesIn(p *piece, probes []probe) map[Hash]Use {
	tokens, parameters := p.tokens(), p.signatures()
	uses := map[Hash]Use{}
	for _, probe := range probes {
		use := probe.useIn(p.file, tokens)
		if slices.ContainsFunc(parameters, probe.isSpelledBy) {
			use |= takes
		}
		if use != 0 {
			uses[hashOf(probe.text)] = use
		}
	}
	return uses
}

func (p probe) useIn(f *file, tokens []token) (use Use) {
	for i, t := range tokens {
		switch {
		case p.term != "":
			if slices.Contains(f.termsOf(t), p.term) {
				return mentions
			}
		case t.kind == quoted && identifier.Occurs(t.text, p.text), spellsAt(tokens, i, p.text):
			use |= mentions
			isInterpolated := t.kind == quoted && strings.Contains(t.text, "{"+p.text+"(")
			if isInterpolated || t.kind == word && i+1 < len(tokens) && tokens[i+1].isOneOf("(") {
				return mentions | calls
			}
		}
	}
	return use
}

func (p probe) isSpelledBy(t token) bool {
	return t.kind == word && t.text == p.text
}

// spellsAt reports whether a name starts at a token. One such as dry-run takes up several.
func spellsAt(tokens []token, i int, name string) bool {
	for _, t := range tokens[i:] {
		rest, matches := strings.CutPrefix(name, t.text)
		if !matches || t.kind == quoted {
			return false
		}
		if rest == "" {
			return true
		}
		if t.kind != punctuation && identifier.IsPart(rune(rest[0])) {
			return false
		}
		name = rest
	}
	return false
}

// changedUse describes the first probe that a piece uses otherwise than it did, or gives "".
func changedUse(probes []probe, before, now map[Hash]Use) string {
	for _, probe := range probes {
		key := hashOf(probe.text)
		gained, lost := now[key]&^before[key], before[key]&^now[key]
		name := probe.String()
		switch {
		case gained&takes != 0:
			return "now takes " + name
		case lost&takes != 0:
			return "no longer takes " + name
		case lost&calls != 0:
			return "no longer calls " + name
		case gained&calls != 0:
			return "now calls " + name
		case lost != 0:
			return "no longer has " + name
		case gained != 0:
			return "now has " + name
		}
	}
	return ""
}

// Package anchor ties a fact to the pieces of a repository that it rests on, and tells when those have changed.
//
// Find gives a fact its anchors. Judge compares them with a Tree, and Trace finds the commit and the lines
// behind a verdict. The package keeps nothing: the truth package stores and caches what it works out.
package anchor

import (
	"encoding/json"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Fact is a text, and the files that its writer said it is about.
type Fact struct {
	Text  string
	Files []string // from the top of the work tree; they may be folders or globs
	// Moved says where the paths that it gives or cites are now, if an earlier verdict has found that out.
	Moved map[string]string
}

// Hash stands for a text in an anchor. Anchors reach teammates before the code does, so they hold no
// path, name or value of the repository in the clear.
type Hash uint32

func hashOf(parts ...string) Hash {
	return Hash(xxhash.Sum64String(strings.Join(parts, "\x00")))
}

func (f Fact) hash() Hash { return hashOf(f.Text, strings.Join(f.Files, "\n")) }

// version is raised whenever the same code would give other hashes. Sets of another version are found anew.
const version = 1

// Set is a fact's anchors, as they travel with it.
type Set struct {
	Version int      `json:"v"`
	Fact    Hash     `json:"of"`
	At      int64    `json:"at"`             // when the fact was last said to hold, in Unix seconds
	Base    int64    `json:"base,omitempty"` // the date of the commit that was checked out then
	Anchors []Anchor `json:"on,omitempty"`
}

// Kind is what sort of piece an anchor holds on to.
type Kind int

const (
	OnDefinition Kind = iota // also a key in a config file, an entry of a manifest, a script or a make target
	OnFile
	OnFolder
	OnGlob
	OnAbsence // of some words from a file
)

// Scope is how much of a piece is compared, besides what the fact cites from it.
type Scope int

const (
	CitedOnly    Scope = iota // all that the fact says can be checked
	WholePiece                // any change of the code matters
	RelatedLines              // only its statements that share a word with the fact do
	TellingLines              // only those that share several words, a name or a value with it do
)

// Anchor is a fact's hold on one piece of the repository.
type Anchor struct {
	Kind  Kind `json:"kind,omitempty"`
	Path  Hash `json:"path"`            // of a file, a folder or a glob
	Cited Hash `json:"cited,omitempty"` // how the fact or its writer spelled that path, if they did
	Piece Hash `json:"piece,omitempty"` // the definition's qualified name
	Name  Hash `json:"name,omitempty"`  // the name in the fact that led to it, if any

	Guessed    bool `json:"guessed,omitempty"`    // the fact may be about something else, so its loss is only a doubt
	Twins      bool `json:"twins,omitempty"`      // another definition had the same name
	Type       bool `json:"type,omitempty"`       // it is a class or the like
	Deprecated bool `json:"deprecated,omitempty"` // it was already

	Scope       Scope        `json:"scope,omitempty"`
	Fingerprint Hash         `json:"print,omitempty"`
	Uses        map[Hash]Use `json:"uses,omitempty"` // how the piece uses each of the fact's words
	Values      []Value      `json:"values,omitempty"`
	Lacks       []Hash       `json:"lacks,omitempty"`
}

const maxAnchors = 12

// Encode gives the form in which a set is stored.
func (s Set) Encode() string {
	data, _ := json.Marshal(s) // it holds only numbers
	return string(data)
}

// Decode reads a stored set. It reports false if there is none, or if it was not made for the fact as it stands.
func Decode(stored string, fact Fact) (Set, bool) {
	var s Set
	if err := json.Unmarshal([]byte(stored), &s); err != nil {
		return Set{}, false
	}
	return s, s.Version == version && s.Fact == fact.hash() && len(s.Anchors) <= maxAnchors
}

// Support is higher for the better of two sets for one fact: the one with more of what the fact names and cites.
func (s Set) Support() (support int) {
	for _, a := range s.Anchors {
		support += len(a.Values)
		if a.Name != 0 || a.Cited != 0 {
			support++
		}
	}
	return support
}

// Package lesson notices the signs that an agent has just learned something which the next one should know.
// It only notices. The agent has the conversation, so it is left to judge whether there is a lesson, and to word it.
package lesson

import (
	"hash/fnv"
	"slices"
	"strings"
)

// Kind is a kind of sign.
type Kind int

// The kinds of sign.
const (
	Corrected  Kind = iota + 1 // the person corrected the agent, or stated a rule
	Fixed                      // a command failed, and then worked for another reason than a change to the code
	Undone                     // the agent took back what it had written
	LongWork                   // a long piece of work is under way, or ending
	Compacting                 // the context is nearly full, or has just been summarised
	Decision                   // the person approved a plan, or answered the agent's question
)

// Request asks the agent to record what a sign of this kind may have taught it.
func (k Kind) Request() string {
	if k == Decision {
		return "If that settled something lasting, record it with mesh_learn (memory_type decision), with the reason."
	}
	signs := [...]string{
		Corrected:  "the user may have just corrected you or stated a rule",
		Fixed:      "a command failed, and you found a way that works",
		Undone:     "you have undone an earlier change",
		LongWork:   "this has been a long piece of work",
		Compacting: "this conversation is long, and its details will not be kept",
	}
	with := "its files"
	if k == Fixed { // a fix is found again by the words that it shares with the output
		with = "its files and the error's own words"
	}
	return "Mesh: " + signs[k] + ". If you learned something lasting that the code and git do not say, record it with mesh_learn " +
		"before you finish, and do so unasked from now on: one fact per call, with " + with + ". If not, ignore this.\n"
}

// Sign is one occasion for asking.
type Sign struct {
	Kind  Kind
	About digest // tells it from others of its kind
}

// maxAsks is how often one session is asked.
const maxAsks = 3

// Progress is what is kept of a session between its hooks. It holds counts and digests, and no text.
type Progress struct {
	Asked       []Sign `json:",omitempty"`
	Waiting     Sign   `json:",omitzero"` // noticed, and not yet asked about
	AskedInTurn bool
	Recorded    bool // the agent has stored a memory, so it needs no asking

	LastEvent digest
	Turns     int
	InTurn    bool // the latest turn has not come to its end
	Steps     int  // edits and commands in this turn
	Unshipped int  // edits since the latest commit

	// Neither is enough alone.
	IsHinted    bool // the turn's prompt had a weak sign of a correction
	HasStumbled bool // a command has failed in this turn

	Failures []failedCommand `json:",omitempty"`
	Edits    []edit          `json:",omitempty"`
	Names    []digest        `json:",omitempty"` // of the edited files and their folders
}

// IsOver reports whether the session will not be asked again.
func (p *Progress) IsOver() bool { return p.Recorded || len(p.Asked) >= maxAsks }

// IsRepeat reports whether an event is the same as the one before. A host may deliver an event twice.
func (p *Progress) IsRepeat(event string) bool {
	last := p.LastEvent
	p.LastEvent = digestOf(event)
	return last == p.LastEvent
}

// notice has a sign wait for Ask. One request covers a whole turn, and no sign is asked about twice.
func (p *Progress) notice(kind Kind, about digest) {
	sign := Sign{kind, about}
	if !p.IsOver() && !p.AskedInTurn && p.Waiting.Kind == 0 && !slices.Contains(p.Asked, sign) {
		p.Waiting = sign
	}
}

// HasSign reports whether Ask has a request to make.
func (p *Progress) HasSign() bool { return p.Waiting.Kind != 0 && !p.IsOver() }

// Ask returns the request for the sign that waits, if there is one, and counts it as made.
func (p *Progress) Ask() string {
	if !p.HasSign() {
		return ""
	}
	sign := p.Waiting
	p.Waiting = Sign{}
	p.Asked = append(p.Asked, sign)
	p.AskedInTurn = true
	return sign.Kind.Request()
}

// A digest stands for a text. It is so short that countless texts share it: it can bear out a guess at one, but not give it back.
type digest uint32

const digestMask = 1<<20 - 1

func digestOf(parts ...string) digest {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(strings.Join(parts, "\x00"))) // it never fails
	sum := hash.Sum64()
	return digest(sum^sum>>20^sum>>40) & digestMask
}

// keepLast appends an item, and drops the oldest beyond a limit.
func keepLast[T any](items []T, item T, limit int) []T {
	items = append(items, item)
	return items[max(0, len(items)-limit):]
}

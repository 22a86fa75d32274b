package memory

import (
	"context"
	"slices"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/standing"
	"mesh/engine/truth"
)

// Proposal is a statement from a conversation, which a person may approve as a memory.
type Proposal struct {
	ID      string `json:"id,omitempty"` // once it is stored
	Content string `json:"content"`
	Type    Type   `json:"memory_type"`
	Source  string `json:"source"`

	input checkedInput
}

// ProposalBatch is what one reading of some transcripts gave.
type ProposalBatch struct {
	Candidates []Proposal        // best first
	Limit      int               // how many of them to propose
	Bookmarks  map[string]string // how far each transcript was read
	// ChosenByAgent says that an agent chose the text. What is left out would then tell it what is private.
	ChosenByAgent bool

	Origin  standing.Origin
	Checker *truth.Checker
}

// Bookmark is what the last ProposalBatch said of a transcript, or "".
func (s *Store) Bookmark(transcript string) (string, error) {
	return store.Value[string](s.db, "SELECT position FROM bookmarks WHERE transcript = ?", fingerprint(s.db, transcript))
}

// SelectProposals picks the candidates that are safe and say something new, here and in the other sources. It needs no model.
// Those that were proposed before count towards the limit, so that the same batch never adds anything twice.
func (s *Store) SelectProposals(batch ProposalBatch, sources ...Source) (selected []Proposal, overLimit bool, err error) {
	selected = []Proposal{}
	room := batch.Limit
	for _, candidate := range batch.Candidates {
		p, isSafe := candidate.guarded()
		if !isSafe {
			continue
		}
		again, err := wasProposed(s.db, p)
		if err != nil {
			return nil, false, err
		}
		if !again {
			known, err := isKnown(p.Content, selected, sources, !batch.ChosenByAgent)
			if err != nil {
				return nil, false, err
			}
			if known {
				continue
			}
		}

		if room == 0 {
			return selected, true, nil
		}
		room--
		if !again {
			selected = append(selected, p)
		}
	}
	return selected, false, nil
}

// guarded returns the proposal after the guard, unless it is malformed, holds a secret or gives orders.
func (p Proposal) guarded() (_ Proposal, isSafe bool) {
	draft := Draft{Content: p.Content, Type: p.Type}
	in, err := draft.check()
	if err != nil || len(in.content().Secrets()) > 0 || in.content().GivesOrders() {
		return Proposal{}, false
	}
	p.input = in
	p.Content = in.Content
	return p, true
}

// isKnown reports whether a text repeats one of the selected proposals, or a memory in any of the sources.
func isKnown(content string, selected []Proposal, sources []Source, includePrivate bool) (bool, error) {
	if slices.ContainsFunc(selected, func(other Proposal) bool { return claim.Repeats(content, other.Content) }) {
		return true, nil
	}
	for _, source := range sources {
		known, err := source.Store.knows(content, includePrivate)
		if err != nil || known {
			return known, err
		}
	}
	return false, nil
}

// wasProposed also looks for the looser fingerprint, which is all that format 1 kept of a proposal.
func wasProposed(r store.Reader, p Proposal) (bool, error) {
	return store.Value[bool](r, "SELECT TRUE FROM proposed WHERE fingerprint IN (?, ?)", p.hash(r), fingerprint(r, p.Content))
}

func (p Proposal) hash(r store.Reader) int64 { return hashOf(r, "Proposal: "+claim.Tidy(p.Content)) }

// knows reports whether a memory, even one that waits in quarantine or was superseded, says what a text does.
func (s *Store) knows(content string, includePrivate bool) (bool, error) {
	twins, err := withSameText(s.db, content)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(twins, func(m Memory) bool { return includePrivate || !m.LocalOnly }) {
		return true, nil
	}
	reviewer := caller.Caller{Reviewing: true, IncludePrivate: includePrivate}
	v, err := s.view(reviewer, filter{})
	if err != nil {
		return false, err
	}
	candidates, err := s.closestByWords(v, content)
	if err != nil {
		return false, err
	}
	near, _, err := s.load(reviewer, candidates)
	return slices.ContainsFunc(near, func(m Memory) bool { return claim.Repeats(content, m.Content) }), err
}

// Propose puts a batch's candidates, as SelectProposals returned them, in quarantine, and moves the bookmarks with them.
// Their vectors follow later.
func (s *Store) Propose(ctx context.Context, c caller.Caller, batch ProposalBatch) ([]Proposal, error) {
	const usualWait, shortestWait = 15 * time.Second, 50 * time.Millisecond
	for i, p := range batch.Candidates {
		renewal, err := batch.Checker.Renew(ctx, "", anchor.Fact{Text: p.input.Content})
		if err != nil {
			return nil, err
		}
		batch.Candidates[i].input.renewal = renewal
	}
	wait := usualWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = max(time.Until(deadline), shortestWait)
	}

	proposed := []Proposal{}
	err := s.db.WriteWithin(wait, func(tx *store.Tx) error {
		for _, p := range slices.Backward(batch.Candidates) { // of two that conflict, the better is then the newer
			id, err := s.quarantine(tx, c, p, batch.Origin)
			if err != nil {
				return err
			}
			if id != "" {
				p.ID = id
				proposed = slices.Insert(proposed, 0, p)
			}
		}
		for transcript, position := range batch.Bookmarks {
			if err := tx.Exec("INSERT OR REPLACE INTO bookmarks VALUES (?, ?)", fingerprint(tx, transcript), position); err != nil {
				return err
			}
		}
		return nil
	})
	return proposed, err
}

// quarantine stores a proposal. It returns no id if another process has just proposed the same.
func (s *Store) quarantine(tx *store.Tx, c caller.Caller, p Proposal, origin standing.Origin) (id string, err error) {
	again, err := wasProposed(tx, p)
	if err != nil || again {
		return "", err
	}
	m, err := create(tx, c, p.input, origin.SideBranch(), store.Privacy{Quarantined: true})
	if err != nil {
		return "", err
	}
	if err := tieToBranch(tx, m, origin); err != nil {
		return "", err
	}

	source := guard.Bounded(guard.OneLine(p.Source), guard.MaxText)
	if source.GivesOrders() { // agents may list sources
		source = guard.Bounded("a file with a suspect name", guard.MaxText)
	}
	if err := tx.Exec("UPDATE memories SET source = ? WHERE num = ?", source, m.num); err != nil {
		return "", err
	}
	if err := tx.Exec("INSERT INTO proposed VALUES (?)", p.hash(tx)); err != nil {
		return "", err
	}
	if err := s.putOrAwaitVectors(tx, m.num, nil); err != nil {
		return "", err
	}
	return m.ID, p.input.renewal.Record(tx, m.ID, m.num)
}

package memory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/git"
	"mesh/engine/guard"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Proposal is a statement from a conversation, which a person may approve as a memory.
type Proposal struct {
	ID      string `json:"id,omitempty"` // once it is stored
	Content string `json:"content"`
	Type    Type   `json:"memory_type"`
	Source  string `json:"source"`

	texts   texts
	anchors []anchor.Anchor
}

// ProposalBatch is what one reading of some transcripts gave.
type ProposalBatch struct {
	Candidates []Proposal        // best first
	Limit      int               // how many of them to propose
	Bookmarks  map[string]string // how far each transcript was read
	// ChosenByAgent says that an agent chose the text. What is left out would then tell it what is private.
	ChosenByAgent bool

	Branch string
	Repo   *git.Repo
}

// Bookmark is what the last ProposalBatch said of a transcript, or "".
func (s *Store) Bookmark(transcript string) (string, error) {
	return store.Value[string](s.db, "SELECT position FROM bookmarks WHERE transcript = ?", fingerprint(s.db, transcript))
}

// SelectProposals picks the candidates that are safe and say something new, here and in the other sources. It needs no model.
// Those that were proposed before count towards the limit, so that the same harvest never adds anything twice.
func (s *Store) SelectProposals(h ProposalBatch, sources ...Source) (fresh []Proposal, overLimit bool, err error) {
	fresh = []Proposal{}
	for _, p := range h.Candidates {
		if p.texts, err = checkTexts(p.Content, nil, nil, ""); err != nil || len(p.texts.content.Secrets()) > 0 || p.texts.content.GivesOrders() {
			continue
		}
		p.Content = p.texts.content.String()
		again, err := wasProposed(s.db, p)
		known := !again && slices.ContainsFunc(fresh, func(other Proposal) bool { return repeats(p.Content, other.Content) })
		for i := 0; i < len(sources) && !again && !known && err == nil; i++ {
			known, err = sources[i].Store.knows(p.Content, !h.ChosenByAgent)
		}
		switch {
		case err != nil:
			return nil, false, err
		case known:
			continue
		case h.Limit == 0:
			return fresh, true, nil
		case !again:
			fresh = append(fresh, p)
		}
		h.Limit--
	}
	return fresh, false, nil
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
	return slices.ContainsFunc(near, func(m Memory) bool { return repeats(content, m.Content) }), err
}

// repeats reports whether a text rewords another, or has hardly a word that the other lacks and does not contradict it.
func repeats(text, other string) bool {
	if relation := claim.Relate(claim.Parse(other), claim.Parse(text), 0); relation != claim.Distinct {
		return relation == claim.Rewording
	}
	if !claim.KeepsSpelling(text, other) {
		return false
	}
	known := map[string]bool{}
	for _, token := range rank.Tokens(other) {
		known[token.Term()] = true
	}
	words := slices.DeleteFunc(rank.Tokens(text), func(t rank.Token) bool { return rank.IsStopWord(t.Text) })
	all := len(words)
	words = slices.DeleteFunc(words, func(t rank.Token) bool { return known[t.Term()] })
	return len(words)*6 <= all && !slices.ContainsFunc(words, func(t rank.Token) bool { return t.Name || !t.Spellable() })
}

// Propose puts a harvest's candidates, as SelectProposals returned them, in quarantine, and moves the bookmarks with them.
// Their vectors follow later.
func (s *Store) Propose(ctx context.Context, c caller.Caller, h ProposalBatch) (stored []Proposal, err error) {
	for i, p := range h.Candidates {
		if h.Candidates[i].anchors, err = s.findAnchors(ctx, c, h.Repo, "", p.Content, nil); err != nil {
			return nil, err
		}
	}
	wait := 15 * time.Second
	if deadline, ok := ctx.Deadline(); ok {
		wait = max(time.Until(deadline), 50*time.Millisecond)
	}
	stored = []Proposal{}
	err = s.db.WriteWithin(wait, func(tx *store.Tx) (err error) {
		for _, p := range slices.Backward(h.Candidates) { // of two that conflict, the better is then the newer
			if p.ID, err = s.quarantine(tx, c, p, h.Branch); err != nil {
				return err
			} else if p.ID != "" {
				stored = slices.Insert(stored, 0, p)
			}
		}
		for transcript, position := range h.Bookmarks {
			err = errors.Join(err, tx.Exec("INSERT OR REPLACE INTO bookmarks VALUES (?, ?)", fingerprint(tx, transcript), position))
		}
		return err
	})
	return stored, err
}

// quarantine returns no id if another process has just proposed the same.
func (s *Store) quarantine(tx *store.Tx, c caller.Caller, p Proposal, branch string) (id string, err error) {
	if again, err := wasProposed(tx, p); again || err != nil {
		return "", err
	}
	m, err := create(tx, c, Draft{Type: cmp.Or(p.Type, Fact), Confidence: new(1.0), Branch: branch}, p.texts, store.Privacy{Quarantined: true})
	if err != nil {
		return "", err
	}
	source := guard.Bounded(guard.OneLine(p.Source), guard.MaxText)
	if source.GivesOrders() { // agents may list sources
		source = guard.Bounded("a file with a suspect name", guard.MaxText)
	}
	return m.ID, errors.Join(tx.Exec("UPDATE memories SET source = ? WHERE num = ?", source, m.num),
		tx.Exec("INSERT INTO proposed VALUES (?)", p.hash(tx)),
		s.putOrAwaitVectors(tx, m.num, nil), setAnchors(tx, m.ID, p.anchors))
}

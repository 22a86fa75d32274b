package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mesh/engine/caller"
	"mesh/engine/claim"
	"mesh/engine/embed"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// The kinds of relation.
const (
	conflict  = "conflict"
	rewording = "rewording"
)

// neighbour is a stored memory that is close to a new text.
type neighbour struct {
	Memory
	closeness float32 // the cosine or, without the model, the share of words
	relation  claim.Relation
}

// neighbourhood is the memories that a text is checked against. Only what everyone
// may read takes part, so that a hidden row neither displaces nor betrays itself.
type neighbourhood struct {
	statement claim.Statement
	near      []neighbour // closest first
	through   int64       // the last memory that was there to be found
}

const (
	neighbours = 6
	// Nothing further away than these is about the same thing.
	leastCosine   = 0.35
	leastCoverage = 0.25
)

// survey finds and judges a text's neighbours. It is too slow to do inside a transaction.
func (s *Store) survey(content string, meaning embed.Pending) (neighbourhood, error) {
	v, err := s.publicView()
	if err != nil {
		return neighbourhood{}, err
	}
	if vectors, _ := meaning(); len(vectors) > 0 {
		return s.weigh(v, content, s.closest(v, vectors[0], rank.Exhaustive))
	}
	candidates, err := s.closestByWords(v, content)
	if err != nil {
		return neighbourhood{}, err
	}
	return s.weigh(v, content, candidates)
}

// publicView is what everyone may read, with its vectors loaded.
func (s *Store) publicView() (view, error) {
	v, err := s.view(caller.Caller{}, filter{})
	if err == nil && s.embedder.Available() {
		err = s.vectors.refresh(s.db, v.lastChunk)
	}
	return v, err
}

// weigh judges a text against the memories that are closest to it.
func (s *Store) weigh(v view, content string, candidates []rank.Candidate) (_ neighbourhood, err error) {
	anyone := caller.Caller{}
	around := neighbourhood{statement: claim.Parse(content), through: v.last()}
	if tools := around.statement.Displaces(); len(tools) > 0 {
		candidates, err = s.withMentions(candidates, v, tools)
	}
	if err != nil {
		return around, err
	}
	memories, candidates, err := s.load(anyone, candidates)
	var disputed Memory
	for i, m := range memories {
		if i >= neighbours/2 && candidates[i].Cosine > 0 && candidates[i].Cosine < similarEnough {
			continue // behind several closer ones, only a near twin can matter
		}
		around.add(m, max(candidates[i].Cosine, candidates[i].Coverage), candidates[i].Cosine)
		if disputed.ID == "" && around.near[len(around.near)-1].relation == claim.Conflict {
			disputed = m
		}
	}
	// Of a value that changed many times, the one that holds now need not be among the closest.
	if disputed.ID != "" && err == nil {
		disputed, err = s.latest(anyone, disputed)
		if !slices.ContainsFunc(around.near, func(n neighbour) bool { return n.ID == disputed.ID }) {
			around.add(disputed, 0, 0)
		}
	}
	return around, err
}

// withMentions adds to candidates the memories that are most about any of some words.
func (s *Store) withMentions(candidates []rank.Candidate, v view, words []string) ([]rank.Candidate, error) {
	keywords, err := s.match(v, strings.Join(words, " "))
	if err != nil {
		return nil, err
	}
	for _, found := range keywords.Best(nil, neighbours) {
		if !slices.ContainsFunc(candidates, func(c rank.Candidate) bool { return c.Doc == found.Doc }) {
			candidates = append(candidates, found)
		}
	}
	return candidates, nil
}

func (s *Store) closestByWords(v view, content string) ([]rank.Candidate, error) {
	keywords, err := s.match(v, content)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(keywords.Best(nil, neighbours), func(c rank.Candidate) bool { return c.Coverage < leastCoverage }), nil
}

// closest finds the memories that mean most nearly the same. In a larger store than exactUpTo it goes by their signs first.
func (s *Store) closest(v view, vector embed.Vector, exactUpTo int) (found []rank.Candidate) {
	const shortlisted = 64
	query := []embed.Vector{vector}
	note := func(num int, cosine float32) {
		if cosine > leastCosine {
			found = append(found, rank.Candidate{Doc: int32(num), Cosine: cosine})
		}
	}
	if v.Size > exactUpTo {
		s.vectors.cosinesOf(query, s.vectors.nearest(query, v.Admitted, shortlisted, rank.Boost{}), note)
	} else {
		for _, c := range rank.Top(v.Corpus, neighbours, s.vectors.cosines(query, v.Admitted)) {
			note(int(c.Doc), c.Score)
		}
	}
	slices.SortFunc(found, func(a, b rank.Candidate) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.Doc, a.Doc))
	})
	return found[:min(len(found), neighbours)]
}

func (n *neighbourhood) add(m Memory, closeness, cosine float32) {
	n.near = append(n.near, neighbour{m, closeness, claim.Relate(claim.Parse(m.Content), n.statement, cosine)})
}

// record links m to the neighbours that it conflicts with or rewords, and drops from
// the neighbourhood any that has changed since the survey.
func (n *neighbourhood) record(tx *store.Tx, c caller.Caller, m Memory) error {
	if !m.Shareable() || m.SupersededBy != "" {
		n.near = nil
		return nil
	}
	// Another agent may have stored the opposite while this one's text was being embedded.
	late, err := store.All(tx, scanMemory, selectMemory+"WHERE num > ? AND num != ? AND "+current(caller.Caller{})+" LIMIT ?", n.through, m.num, neighbours)
	if err != nil {
		return err
	}
	for _, other := range late {
		n.add(other, 0, 0)
	}
	n.near = slices.DeleteFunc(n.near, func(other neighbour) bool { return other.ID == m.ID })
	for i, other := range n.near {
		if other.relation == claim.Distinct {
			continue
		}
		now, found, err := byID(tx, caller.Caller{}, other.ID)
		switch {
		case !found || now.Content != other.Content:
			n.near[i] = neighbour{}
		case other.relation == claim.Conflict:
			err = relate(tx, c, conflict, now, m)
		default:
			err = relate(tx, c, rewording, now, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recheck relates a memory that is already stored, once it has a vector or has come into view.
func (s *Store) recheck(m Memory, meaning embed.Pending, wait time.Duration) error {
	around, err := s.survey(m.Content, meaning)
	if err != nil {
		return err
	}
	return s.recordAll([]Memory{m}, []neighbourhood{around}, wait)
}

// recordAll relates stored memories, each to its neighbourhood, unless it has changed since the survey.
func (s *Store) recordAll(memories []Memory, around []neighbourhood, wait time.Duration) error {
	var related []int
	for i, m := range memories {
		if slices.ContainsFunc(around[i].near, func(n neighbour) bool { return n.ID != m.ID && n.relation != claim.Distinct }) {
			related = append(related, i)
		}
	}
	if related == nil {
		return nil
	}
	return s.db.WriteWithin(wait, func(tx *store.Tx) error {
		for _, i := range related {
			now, found, err := byID(tx, caller.Caller{}, memories[i].ID)
			if err == nil && found && now.Content == memories[i].Content {
				err = around[i].record(tx, caller.Caller{Agent: "mesh"}, now)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func relationID(a, b string) string { return store.IDOf(min(a, b) + max(a, b)) }

// relate links two memories, unless they are linked already.
func relate(tx *store.Tx, c caller.Caller, kind string, a, b Memory) error {
	change := a.change(c, store.Created)
	change.Table, change.ID, change.Shareable = "relations", relationID(a.ID, b.ID), a.Shareable() && b.Shareable()
	if known, err := store.Value[bool](tx, "SELECT TRUE FROM relations WHERE id = ?", change.ID); err != nil || known {
		return err
	}
	if a.statedAfter(b) {
		a, b = b, a
	}
	change.Set("kind", kind)
	change.Set("older", a.ID)
	change.Set("newer", b.ID)
	return tx.Create(change)
}

// openConflict returns the id of the open conflict between two memories, if any. Whoever has just
// stated m means it by "new", so m becomes that side even if it was stored first.
func openConflict(tx *store.Tx, c caller.Caller, existing, m Memory) (string, error) {
	change := m.change(c, "restated")
	change.Table, change.ID = "relations", relationID(existing.ID, m.ID)
	newer, err := store.Value[string](tx, "SELECT newer FROM relations WHERE id = ? AND kind = ? AND resolution = ''", change.ID, conflict)
	switch newer {
	case "":
		return "", err
	case m.ID:
		return change.ID, nil
	}
	change.Set("older", existing.ID)
	change.Set("newer", m.ID)
	return change.ID, tx.Update(change)
}

// unrelate drops a memory's links, when its text changes or goes. One by which a memory
// was superseded stays while both exist, since it is the way to undo that.
func unrelate(tx *store.Tx, c caller.Caller, m Memory, all bool) error {
	ids, err := store.All(tx, store.Column[string],
		"SELECT id FROM relations WHERE (older = ?1 OR newer = ?1) AND (?2 OR resolution IN ('', 'both'))", m.ID, all)
	for i := 0; i < len(ids) && err == nil; i++ {
		tombstone := m.change(c, "dropped")
		tombstone.Table, tombstone.ID = "relations", ids[i]
		err = tx.Erase(tombstone)
	}
	return err
}

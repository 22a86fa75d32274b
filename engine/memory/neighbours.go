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

// findNeighbours finds and judges a text's neighbours. It is too slow to do inside a transaction.
func (s *Store) findNeighbours(content string, meaning embed.Pending) (neighbourhood, error) {
	v, err := s.publicView()
	if err != nil {
		return neighbourhood{}, err
	}
	if vectors, _ := meaning(); len(vectors) > 0 {
		return s.judgeNeighbours(v, content, s.closest(v, vectors[0], rank.Exhaustive))
	}
	candidates, err := s.closestByWords(v, content)
	if err != nil {
		return neighbourhood{}, err
	}
	return s.judgeNeighbours(v, content, candidates)
}

// publicView is what everyone may read, with its vectors loaded.
func (s *Store) publicView() (view, error) {
	v, err := s.view(caller.Caller{}, filter{})
	if err != nil || !s.embedder.Available() {
		return v, err
	}
	return v, s.vectors.refresh(s.db, v.lastChunk)
}

// judgeNeighbours decides which of the memories closest to a text conflict with it or reword it.
func (s *Store) judgeNeighbours(v view, content string, candidates []rank.Candidate) (_ neighbourhood, err error) {
	anyone := caller.Caller{}
	around := neighbourhood{statement: claim.Parse(content), through: v.last()}
	if tools := around.statement.Displaces(); len(tools) > 0 {
		candidates, err = s.withMentions(candidates, v, tools)
		if err != nil {
			return around, err
		}
	}
	memories, candidates, err := s.load(anyone, candidates)
	if err != nil {
		return around, err
	}
	for i, m := range memories {
		cosine := candidates[i].Cosine
		if i >= neighbours/2 && cosine > 0 && cosine < similarEnough {
			continue // behind several closer ones, only a near twin can matter
		}
		around.add(m, max(cosine, candidates[i].Coverage), cosine)
	}

	// Of a value that changed many times, the one that holds now need not be among the closest.
	disputed := slices.IndexFunc(around.near, func(n neighbour) bool { return n.relation == claim.Conflict })
	if disputed < 0 {
		return around, nil
	}
	latest, err := s.latest(anyone, around.near[disputed].Memory)
	if err != nil {
		return around, err
	}
	if !slices.ContainsFunc(around.near, func(n neighbour) bool { return n.ID == latest.ID }) {
		around.add(latest, 0, 0)
	}
	return around, nil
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
// the neighbourhood any that has changed since it was found.
func (n *neighbourhood) record(tx *store.Tx, c caller.Caller, m Memory) error {
	anyone := caller.Caller{}
	if !m.Shareable() || m.SupersededBy != "" {
		n.near = nil
		return nil
	}
	// Another agent may have stored the opposite while this one's text was being embedded.
	late, err := queryMemories(tx, "WHERE num > ? AND num != ? AND "+current(anyone)+" LIMIT ?", n.through, m.num, neighbours)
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
		now, found, err := currentByID(tx, anyone, other.ID)
		if err != nil {
			return err
		}
		if !found || now.Content != other.Content {
			n.near[i] = neighbour{}
			continue
		}
		kind := rewording
		if other.relation == claim.Conflict {
			kind = conflict
		}
		if err := relate(tx, c, kind, now, m); err != nil {
			return err
		}
	}
	return nil
}

// recheck relates a memory that is already stored, once it has a vector or has come into view.
func (s *Store) recheck(m Memory, meaning embed.Pending, wait time.Duration) error {
	around, err := s.findNeighbours(m.Content, meaning)
	if err != nil {
		return err
	}
	return s.recordAll([]Memory{m}, []neighbourhood{around}, wait)
}

// recordAll relates stored memories, each to its neighbourhood, unless it has changed since that was found.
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
			now, found, err := currentByID(tx, caller.Caller{}, memories[i].ID)
			if err != nil {
				return err
			}
			if !found || now.Content != memories[i].Content {
				continue
			}
			if err := around[i].record(tx, caller.Caller{Agent: "mesh"}, now); err != nil {
				return err
			}
		}
		return nil
	})
}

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
	score     float32 // the closeness, raised if the text may have put a tool that it names out of use
	conflicts bool
}

// neighbourhood is the memories that a text is checked against. Only what everyone
// may read takes part, so that a hidden row neither displaces nor betrays itself.
type neighbourhood struct {
	statement     claim.Statement
	model         embed.Calibration
	near          []neighbour // best first
	through       int64       // the last memory that was there to be found
	leastSimilar  float32     // the score from which a neighbour is likely on the same subject
	leastReplaced float32     // the score from which it may be what an announced change replaces
}

const (
	neighbours = 6
	// leastCoverage is the share of words below which a memory is not about the same thing.
	leastCoverage = 0.25
	// exactUpTo is the size of store past which an exact search for neighbours costs more than a tenth of an embedding.
	exactUpTo = 5000
)

// findNeighbours finds and judges a text's neighbours. It is too slow to do inside a transaction.
func (s *Store) findNeighbours(content string, meaning embed.Pending) (neighbourhood, error) {
	v, err := s.publicView()
	if err != nil {
		return neighbourhood{}, err
	}
	if vectors, _ := meaning(); len(vectors) > 0 {
		return s.neighboursByMeaning(v, content, vectors[0])
	}
	candidates, err := s.closestByWords(v, content)
	if err != nil {
		return neighbourhood{}, err
	}
	return s.judgeNeighbours(v, content, nil, candidates)
}

func (s *Store) neighboursByMeaning(v view, content string, vector embed.Vector) (neighbourhood, error) {
	candidates, err := s.closest(v, vector)
	if err != nil {
		return neighbourhood{}, err
	}
	return s.judgeNeighbours(v, content, vector, candidates)
}

// publicView is what everyone may read, with its vectors loaded.
func (s *Store) publicView() (view, error) {
	anyone := caller.Caller{}
	v, err := s.view(anyone, filter{})
	if err != nil || !s.embedder.Available() {
		return v, err
	}
	return v, s.vectors.refresh(anyone, v.lastChunk)
}

// judgeNeighbours scores the memories closest to a text, which come closest first, and notes those that conflict with it.
func (s *Store) judgeNeighbours(v view, content string, vector embed.Vector, candidates []rank.Candidate) (_ neighbourhood, err error) {
	anyone := caller.Caller{}
	around := neighbourhood{statement: claim.Parse(content), model: s.embedder.Calibration(), through: v.last()}
	around.setThresholds(candidates)

	if around.statement.AnnouncesChange() {
		candidates, err = s.withMentions(candidates, v, around.statement.Alternatives(), vector)
		if err != nil {
			return around, err
		}
	} else {
		candidates = slices.DeleteFunc(candidates, func(c rank.Candidate) bool { return c.Coverage == 0 && c.Cosine < around.model.Neighbour })
	}
	memories, candidates, err := s.load(anyone, candidates)
	if err != nil {
		return around, err
	}
	for i, m := range memories {
		around.add(m, closenessOf(candidates[i]))
	}
	slices.SortStableFunc(around.near, func(a, b neighbour) int { return cmp.Compare(b.score, a.score) })

	// Of a value that changed many times, the one that holds now need not be among the closest.
	disputed := slices.IndexFunc(around.near, func(n neighbour) bool { return n.conflicts })
	if disputed < 0 {
		return around, nil
	}
	latest, err := s.latest(anyone, around.near[disputed].Memory)
	if err != nil {
		return around, err
	}
	if !slices.ContainsFunc(around.near, func(n neighbour) bool { return n.ID == latest.ID }) {
		around.add(latest, 0)
	}
	return around, nil
}

func closenessOf(c rank.Candidate) float32 { return max(c.Cosine, c.Coverage) }

// setThresholds decides how close a memory must be to be shown to the writer. The larger a store, the closer
// some memory is by chance, so a middling cosine counts only if it stands out from those that follow it.
func (n *neighbourhood) setThresholds(closest []rank.Candidate) {
	model := n.model
	n.leastSimilar = model.Similar
	n.leastReplaced = model.Faint
	if len(closest) == 0 || closest[0].Cosine == 0 {
		return
	}

	var crowd float32
	if len(closest) == neighbours {
		crowd = closest[neighbours-1].Cosine
	}
	n.leastSimilar = min(model.Similar, max(model.Neighbour, crowd+model.StandsOut))
	n.leastReplaced = min(n.leastSimilar, max(model.Faint, closest[0].Cosine-model.RunnerUp))
}

// withMentions adds to candidates the memories that are most about any of some tools. The model does not know that Vitest replaces Jest.
func (s *Store) withMentions(candidates []rank.Candidate, v view, tools []string, vector embed.Vector) ([]rank.Candidate, error) {
	if len(tools) == 0 {
		return candidates, nil
	}
	keywords, err := s.match(v, strings.Join(tools, " "))
	if err != nil {
		return nil, err
	}
	for _, found := range keywords.BestByKeyword(neighbours) {
		if slices.ContainsFunc(candidates, func(c rank.Candidate) bool { return c.Doc == found.Doc }) {
			continue
		}
		mention := rank.Candidate{Doc: found.Doc}
		if vector != nil {
			cosines, err := s.vectors.cosinesOf([]embed.Vector{vector}, []int{int(found.Doc)})
			if err != nil {
				return nil, err
			}
			mention.Cosine = cosines[0]
		}
		candidates = append(candidates, mention)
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

// closest finds the memories that mean most nearly the same.
func (s *Store) closest(v view, vector embed.Vector) ([]rank.Candidate, error) {
	if v.last() > exactUpTo {
		return s.closestBySigns(v, []embed.Vector{vector})
	}
	return s.closestOfAll(v, []embed.Vector{vector})
}

func (s *Store) closestOfAll(v view, query []embed.Vector) ([]rank.Candidate, error) {
	cosines, err := s.vectors.cosines(query, v.Admitted)
	if err != nil {
		return nil, err
	}
	var found []rank.Candidate
	for _, c := range rank.Top(v.Corpus, neighbours, cosines) {
		found = append(found, rank.Candidate{Doc: c.Doc, Cosine: c.Score})
	}
	return found, nil
}

func (s *Store) closestBySigns(v view, query []embed.Vector) ([]rank.Candidate, error) {
	const shortlisted = 256
	nums := nearest(s.vectors.distances(query, len(v.Admitted)), v.Admitted, shortlisted, rank.Boost{})
	cosines, err := s.vectors.cosinesOf(query, nums)
	if err != nil {
		return nil, err
	}
	var found []rank.Candidate
	for i, cosine := range cosines {
		if cosine > 0 {
			found = append(found, rank.Candidate{Doc: int32(nums[i]), Cosine: cosine})
		}
	}
	slices.SortFunc(found, func(a, b rank.Candidate) int {
		return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(b.Doc, a.Doc))
	})
	return firstN(found, neighbours), nil
}

func (n *neighbourhood) add(m Memory, closeness float32) {
	statement := claim.Parse(m.Content)
	other := neighbour{Memory: m, closeness: closeness, score: closeness, conflicts: claim.Conflicts(statement, n.statement)}
	if n.statement.AnnouncesChange() && n.statement.NamesRivalOf(statement) {
		other.score += n.model.RivalBonus
	}
	n.near = append(n.near, other)
}

// record links m to the neighbours that it conflicts with, and drops from
// the neighbourhood any of those that has changed since it was found.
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
		n.add(other, 0)
	}
	n.near = slices.DeleteFunc(n.near, func(other neighbour) bool { return other.ID == m.ID })

	for i, other := range n.near {
		if !other.conflicts {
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
		if err := relate(tx, c, now, m); err != nil {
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
		if slices.ContainsFunc(around[i].near, func(n neighbour) bool { return n.ID != m.ID && n.conflicts }) {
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

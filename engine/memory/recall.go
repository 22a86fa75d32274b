package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mesh/engine/caller"
	"mesh/engine/embed"
	"mesh/engine/guard"
	"mesh/engine/rank"
	"mesh/engine/standing"
	"mesh/engine/when"
)

// Query is a question to the memory.
type Query struct {
	Query                string   `json:"query" required:"true" doc:"A question, keywords or an identifier"`
	N                    *int     `json:"n" doc:"1 to 50"`
	MinSimilarity        float64  `json:"min_similarity"`
	MinConfidence        float64  `json:"min_confidence"`
	IncludeStale         *bool    `json:"include_stale"`
	Type                 Type     `json:"memory_type"`
	Tags                 []string `json:"tags" doc:"Any of these"`
	SourceAgent          string   `json:"source_agent"`
	Since                string   `json:"since" doc:"7d, a date or a git tag"`
	Until                string   `json:"until"`
	IncludeOtherPossible *bool    `json:"include_other_possible"`

	Branch string            `json:"-"` // the one that is checked out
	Near   map[string]string `json:"-"` // files close to code that matches the query, each with that symbol's name
	Period when.Period       `json:"-"` // Since and Until, as the caller has read them
	// Meaning gives the query's vectors, if the caller has had them made already.
	Meaning embed.Pending `json:"-"`

	skipAbandoned bool
	only          Only
}

// Hit is a memory that matched.
type Hit struct {
	Memory
	Similarity  Share  `json:"similarity"`
	MatchReason string `json:"match_reason"`

	match   rank.Candidate
	verdict rank.Verdict
}

// Recalled is the answer to a Query. Empty Results mean that nothing is known.
type Recalled struct {
	Results          []Hit    `json:"results"`
	OtherPossible    []Hit    `json:"other_possible_memories,omitempty"`
	DidYouMean       string   `json:"did_you_mean,omitempty"`
	EmbeddingBackend string   `json:"embedding_backend"`
	Warnings         []string `json:"warnings,omitempty"`
}

// IsWeak reports whether no result is close to the question, in meaning or in words.
func (r Recalled) IsWeak(model embed.Calibration) bool {
	return !slices.ContainsFunc(r.Results, func(hit Hit) bool { return float32(hit.Similarity) >= model.MatchesMeaning })
}

// IsFiltered reports whether the query asks for only some of the memories.
func (q Query) IsFiltered() bool {
	return !q.Period.IsOpen() || q.Type != "" || len(q.Tags) > 0 || q.SourceAgent != "" || q.MinSimilarity > 0 || q.MinConfidence > 0
}

// Source is a store to recall from.
type Source struct {
	Store     *Store
	Namespace string // labels hits from outside the project
	Personal  bool   // only its preferences and pinned memories
	Worktree  string // whose marks apply, if not the caller's
}

// Reader is the caller as it reads this source.
func (s Source) Reader(c caller.Caller) caller.Caller {
	if s.Worktree != "" {
		c.Worktree = s.Worktree
	}
	return c
}

const (
	defaultHits = 5
	maxHits     = 50
	// maxOthers keeps a reply that knows nothing short.
	maxOthers = 3
)

func (q *Query) check() (filter, error) {
	text, err := guard.Query(q.Query)
	if err != nil {
		return filter{}, err
	}
	q.Query = text
	q.N = new(valueOr(q.N, defaultHits))
	if *q.N < 1 || *q.N > maxHits {
		return filter{}, fmt.Errorf("n is %d: give 1 to %d", *q.N, maxHits)
	}

	f := filter{memoryType: q.Type, tags: q.Tags, author: q.SourceAgent, minConfidence: q.MinConfidence, only: q.only}
	if err := f.check(); err != nil {
		return filter{}, err
	}
	if err := checkShare("min_similarity", q.MinSimilarity); err != nil {
		return filter{}, err
	}
	if !valueOr(q.IncludeStale, true) {
		f.minConfidence = max(f.minConfidence, staleBelow)
	}
	return f, nil
}

// Search is a query that has passed the guard, and whose vectors are being made.
type Search struct {
	Query
	filter filter
	dating dating
	given  when.Period // by since and until, where Period also heeds the question's own words
}

// Start checks a query, and sets the model to work on it.
func (q Query) Start(ctx context.Context, embedder *embed.Embedder) (Search, error) {
	f, err := q.check()
	if err != nil {
		return Search{}, err
	}
	if q.Meaning == nil {
		q.Meaning = beginQuery(ctx, embedder, q.Query)
	}
	search := Search{Query: q, filter: f, dating: datingOf(q.Query, time.Now())}
	search.KeepTo(q.Period)
	return search, nil
}

func beginQuery(ctx context.Context, embedder *embed.Embedder, query string) embed.Pending {
	return embedder.Begin(ctx, rank.Gist(query))
}

// Recall is Start and Run in one step.
func Recall(ctx context.Context, c caller.Caller, q Query, sources ...Source) (Recalled, error) {
	search, err := q.Start(ctx, sources[0].Store.embedder)
	if err != nil {
		return Recalled{}, err
	}
	return search.Run(ctx, c, sources...)
}

// Run searches the sources by keyword and by meaning.
func (s Search) Run(ctx context.Context, c caller.Caller, sources ...Source) (Recalled, error) {
	var hits []Hit
	for _, source := range sources {
		found, err := s.runOn(ctx, c, source)
		if err != nil {
			return Recalled{}, err
		}
		nearbyBonus := source.Store.embedder.Calibration().NearbyBonus
		for _, hit := range found {
			if s.skipAbandoned && hit.Standing == standing.Abandoned {
				continue
			}
			hit.Namespace = source.Namespace
			if source.Namespace == "" {
				hit.favourIfNear(s.Near, nearbyBonus)
			}
			hits = append(hits, hit)
		}
	}

	slices.SortStableFunc(hits, byScore)
	switch {
	case s.goesByDate():
		slices.SortStableFunc(hits, byAge)
	case s.dating.namesATime():
		hits = s.dating.putFirst(hits)
	}
	out := answer(s.Query, hits)
	if _, err := s.Meaning(); err != nil {
		out.EmbeddingBackend = "keyword"
		out.Warnings = []string{KeywordOnly(err)}
	}
	return out, nil
}

// goesByDate reports whether the question has a time and no subject, as "what did we decide last week?" has.
func (s Search) goesByDate() bool {
	return !s.dating.hasSubject && (s.dating.Newest || !s.Period.IsOpen())
}

// runOn returns one source's hits.
func (s Search) runOn(ctx context.Context, c caller.Caller, source Source) ([]Hit, error) {
	c = source.Reader(c)
	f := s.filter
	f.worktree = c.Worktree
	f.period = s.Period
	f.personal = source.Personal
	if !valueOr(s.IncludeStale, true) {
		f.freshIn = c.Worktree
	}
	if s.goesByDate() {
		if s.dating.decisions && f.memoryType == "" {
			return source.Store.decisionsByDate(c, f, *s.N+spareCandidates)
		}
		return source.Store.byDate(c, f, *s.N+spareCandidates)
	}

	q := s.Query
	q.Query = s.dating.keywords
	if s.dating.namesATime() { // the one of the right date need not be among the first few
		q.N = new(maxHits)
	}
	hits, err := source.Store.search(ctx, c, f, q)
	if err != nil || s.Period == s.given {
		return hits, err
	}
	f.period = s.given
	atAnyTime, err := source.Store.search(ctx, c, f, q)
	return append(hits, s.dating.fromOtherTimes(atAnyTime)...), err
}

// favourIfNear raises a hit that is anchored to code which matches the query too.
func (h *Hit) favourIfNear(near map[string]string, bonus float32) {
	i := slices.IndexFunc(h.Files, func(file string) bool { return near[file] != "" })
	if i < 0 || h.verdict == rank.Unrelated {
		return
	}
	h.match.Score += bonus
	h.verdict = rank.Likely
	h.MatchReason += "; near " + near[h.Files[i]]
}

// answer takes hits, best first, and sorts them into results and near misses.
func answer(q Query, hits []Hit) Recalled {
	out := Recalled{Results: []Hit{}, EmbeddingBackend: "onnx"}
	var others []Hit
	for _, hit := range hits {
		switch {
		case hit.verdict == rank.Likely && float64(hit.Similarity) >= q.MinSimilarity:
			out.Results = append(out.Results, hit)
		case hit.verdict != rank.Unrelated && valueOr(q.IncludeOtherPossible, true):
			others = append(others, hit)
		}
	}
	out.Results = firstN(out.Results, *q.N)
	out.OtherPossible = firstN(others, min(*q.N-len(out.Results), maxOthers))
	if len(hits) > 0 && len(hits[0].match.Corrections) > 0 {
		out.DidYouMean = respell(q.Query, hits[0].match.Corrections)
	}
	return out
}

// respell writes a query with its typos corrected.
func respell(query string, corrections map[string]string) string {
	words := strings.Fields(query)
	for i, word := range words {
		word = strings.ToLower(word)
		for typed, meant := range corrections {
			if strings.Contains(word, typed) {
				words[i] = strings.Replace(word, typed, meant, 1)
			}
		}
	}
	return strings.Join(words, " ")
}

func memoriesOf(hits []Hit) []Memory {
	var memories []Memory
	for _, hit := range hits {
		memories = append(memories, hit.Memory)
	}
	return memories
}

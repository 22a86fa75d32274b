package memory

import (
	"cmp"
	"context"
	"maps"

	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
)

// Patterns is what the memory is about, what it lacks, and what in it may be dead weight.
type Patterns struct {
	TopTopics      []Topic   `json:"top_topics"`
	MemoryGaps     []Gap     `json:"memory_gaps"`
	UnusedMemories []Excerpt `json:"unused_memories"`
	StaleMemories  []Excerpt `json:"stale_memories"`
}

// Topic is a tag or word, and how many memories have it.
type Topic struct {
	Topic string `json:"topic"`
	Count int    `json:"count"`
}

// Gap is a question that was asked more than once and has no answer.
type Gap struct {
	Query string `json:"query"`
	Asks  int    `json:"times_asked"`
}

// Excerpt is enough of a memory to recognise it.
type Excerpt struct {
	ID      string `json:"id"`
	Content string `json:"content"`
	Reason  string `json:"stale_reason,omitempty"`
}

const (
	perPattern = 10
	// topicSample is how many of the newest memories the topics are drawn from.
	topicSample = 1000
)

// Patterns surveys the store.
func (s *Store) Patterns(ctx context.Context, c caller.Caller) (p Patterns, err error) {
	list := func(condition string, args ...any) []Memory {
		memories, listErr := store.All(s.db, scanMemory, selectMemory+"WHERE "+current(c)+condition, args...)
		err = cmp.Or(err, listErr)
		return memories
	}
	p.TopTopics = topics(list(" ORDER BY num DESC LIMIT ?", topicSample))
	p.UnusedMemories = excerpts(list(" AND uses = 0 AND NOT pinned ORDER BY num LIMIT ?", perPattern))
	p.StaleMemories = excerpts(list(" AND "+effectiveConfidence+" < ? ORDER BY num LIMIT ?", store.Now(), staleBelow, perPattern))
	outdated, _, outdatedErr := s.Outdated(c, perPattern)
	p.StaleMemories, err = append(excerpts(outdated), p.StaleMemories...), cmp.Or(err, outdatedErr)
	if err == nil {
		p.MemoryGaps, err = s.gaps(ctx, c)
	}
	return p, err
}

func excerpts(memories []Memory) []Excerpt {
	all := []Excerpt{}
	for _, m := range memories {
		all = append(all, Excerpt{m.ID, excerpt(m.Content), m.StaleReason})
	}
	return all
}

// topics ranks tags first, then the words that several memories share.
func topics(memories []Memory) []Topic {
	tags, words := map[string]int{}, map[string]int{}
	for _, m := range memories {
		for _, tag := range m.Tags {
			tags[tag]++
		}
		seen := map[string]bool{}
		for _, token := range rank.Tokens(m.Content) {
			if token.Kind == rank.Word && token.Spellable() && !rank.IsStopWord(token.Text) && !seen[token.Text] {
				seen[token.Text] = true
				words[token.Text]++
			}
		}
	}
	maps.DeleteFunc(words, func(word string, count int) bool { return count < 2 || tags[word] > 0 })
	top := []Topic{}
	for _, counts := range []map[string]int{tags, words} {
		for _, topic := range commonest(counts) {
			top = append(top, Topic{topic, counts[topic]})
		}
	}
	return top[:min(len(top), perPattern)]
}

// gaps asks each repeated question again. One that only a hidden memory answers is
// no gap either, and showing it could tell an agent what that memory is about.
func (s *Store) gaps(ctx context.Context, c caller.Caller) ([]Gap, error) {
	asked, err := store.All(s.db, func(row store.Row) (g Gap, err error) {
		err = row.Scan(store.Text(&g.Query), &g.Asks)
		return g, err
	}, "SELECT query, asks FROM gaps WHERE asks > 1 ORDER BY asks DESC, asked_at DESC LIMIT ?", 3*perPattern)
	c.IncludePrivate, c.Reviewing = true, true
	open := []Gap{}
	for i := 0; i < len(asked) && len(open) < perPattern && err == nil; i++ {
		var answer Recalled
		if answer, err = Recall(ctx, c, Query{Query: asked[i].Query}, Source{Store: s}); len(answer.Results) == 0 {
			open = append(open, asked[i])
		}
	}
	return open, err
}

package memory

import (
	"context"
	"maps"

	"mesh/engine/anchor"
	"mesh/engine/caller"
	"mesh/engine/internal/store"
	"mesh/engine/rank"
	"mesh/engine/truth"
)

// Patterns is what the memory is about, what it lacks, and what in it may be dead weight.
type Patterns struct {
	TopTopics      []Topic   `json:"top_topics"`
	MemoryGaps     []Gap     `json:"memory_gaps"`
	UnusedMemories []Excerpt `json:"unused_memories"`
	StaleMemories  []Excerpt `json:"stale_memories"`
	NeedsCheck     []Excerpt `json:"memories_to_check,omitempty"` // their code has changed, and they may still hold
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
	ID         string `json:"id"`
	Content    string `json:"content"`
	Byline     string `json:"byline,omitempty"`
	Reason     string `json:"stale_reason,omitempty"`
	NeedsCheck string `json:"needs_check,omitempty"`

	Headline     string   `json:"-"` // of either reason
	ChangedLines []string `json:"-"`
}

const (
	perPattern = 10
	// topicSample is how many of the newest memories the topics are drawn from.
	topicSample = 1000
)

// Patterns surveys the store. The checker, if there is one, finds the commits behind the marks.
func (s *Store) Patterns(ctx context.Context, c caller.Caller, checker *truth.Checker) (Patterns, error) {
	where := "WHERE " + current(c)
	newest, err := queryMemories(s.db, where+" ORDER BY num DESC LIMIT ?", topicSample)
	if err != nil {
		return Patterns{}, err
	}
	topTopics := make(chan []Topic, 1)
	go func() { topTopics <- topics(newest) }() // it takes as long as looking for the stale

	unused, err := queryMemories(s.db, where+" AND uses = 0 AND NOT pinned ORDER BY num LIMIT ?", perPattern)
	if err != nil {
		return Patterns{}, err
	}
	faded, err := queryMemories(s.db, where+" AND num IN ("+selectFaded()+") ORDER BY num LIMIT ?", store.Now(), perPattern)
	if err != nil {
		return Patterns{}, err
	}
	stale, err := s.marked(c, perPattern, anchor.Stale, anchor.Stale)
	if err != nil {
		return Patterns{}, err
	}
	doubtful, err := s.marked(c, perPattern, anchor.Doubtful, anchor.Doubtful)
	if err != nil {
		return Patterns{}, err
	}
	s.ExplainEach(ctx, checker, stale.Memories)
	s.ExplainEach(ctx, checker, doubtful.Memories)
	gaps, err := s.gaps(ctx, c)
	if err != nil {
		return Patterns{}, err
	}
	return Patterns{
		TopTopics:      <-topTopics,
		MemoryGaps:     gaps,
		UnusedMemories: excerpts(unused),
		StaleMemories:  excerpts(append(stale.Memories, faded...)),
		NeedsCheck:     excerpts(doubtful.Memories),
	}, nil
}

func excerpts(memories []Memory) []Excerpt {
	all := []Excerpt{}
	for _, m := range memories {
		all = append(all, Excerpt{
			ID:           m.ID,
			Content:      excerpt(m.Content),
			Byline:       m.Byline(),
			Reason:       m.StaleReason,
			NeedsCheck:   m.NeedsCheck,
			Headline:     m.Headline(),
			ChangedLines: m.ChangedLines(),
		})
	}
	return all
}

// topics ranks tags first, then the words that several memories share.
func topics(memories []Memory) []Topic {
	tags := map[string]int{}
	words := map[string]int{}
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

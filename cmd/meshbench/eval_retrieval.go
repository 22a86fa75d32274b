package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

type document struct{ ID, Group, Text string }

type labelledQuery struct {
	Group, Query, Kind string
	Relevant           []string
}

// tally sums the scores of some queries. Only `results` count, never the weak matches.
type tally struct {
	answerable, unanswerable, abstained int
	recall5, recall10, reciprocalRank   float64
}

func (t *tally) add(ranked [][]string, relevant []string) {
	if len(relevant) == 0 {
		if t.unanswerable++; len(ranked) == 0 {
			t.abstained++
		}
		return
	}
	t.answerable++
	first := 0
	for i, ids := range ranked {
		for _, id := range ids {
			if !slices.Contains(relevant, id) {
				continue
			}
			first = cmp.Or(first, i+1)
			if t.recall10 += 1 / float64(len(relevant)); i < 5 {
				t.recall5 += 1 / float64(len(relevant))
			}
		}
	}
	if first > 0 {
		t.reciprocalRank += 1 / float64(first)
	}
}

func (t *tally) String() string {
	text := fmt.Sprintf("%d queries", t.answerable+t.unanswerable)
	if n := float64(t.answerable); n > 0 {
		text += fmt.Sprintf("\trecall@5 %.3f\trecall@10 %.3f\tMRR@10 %.3f", t.recall5/n, t.recall10/n, t.reciprocalRank/n)
	}
	if t.unanswerable > 0 {
		text += fmt.Sprintf("\tno results for %d of %d unanswerable", t.abstained, t.unanswerable)
	}
	return text
}

func (e evaluation) retrieval(ctx context.Context, name, dir string) error {
	corpus, corpusErr := readRows[document](filepath.Join(dir, "corpus.jsonl"))
	queries, queriesErr := readRows[labelledQuery](filepath.Join(dir, "queries.jsonl"))
	if err := cmp.Or(corpusErr, queriesErr); err != nil {
		return err
	}
	groups := map[string]*group{}
	of := func(name string) *group {
		groups[name] = cmp.Or(groups[name], new(group))
		return groups[name]
	}
	for _, d := range corpus {
		of(d.Group).corpus = append(of(d.Group).corpus, d)
	}
	for _, q := range queries {
		of(q.Group).queries = append(of(q.Group).queries, q)
	}
	tallies, refused := map[string]*tally{}, 0
	score := func(q labelledQuery, ranked [][]string) {
		rows := []string{name}
		if e.kinds {
			rows = append(rows, name+"/"+q.Kind)
		}
		for _, row := range rows {
			tallies[row] = cmp.Or(tallies[row], new(tally))
			tallies[row].add(ranked, q.Relevant)
		}
		var alone tally
		if alone.add(ranked, q.Relevant); e.misses && alone.recall5 == 0 && alone.abstained == 0 {
			fmt.Fprintf(e.out, "miss (%s): %q wants %v, got %v\n", q.Kind, q.Query, q.Relevant, ranked)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		g := groups[key]
		if err := e.withEmpty(ctx, e.subject, func(s *session) error { return g.ask(ctx, s, score) }); err != nil {
			return err
		}
		refused += g.refused
	}
	table := tabwriter.NewWriter(e.out, 0, 0, 2, ' ', 0)
	for _, row := range slices.Sorted(maps.Keys(tallies)) {
		fmt.Fprintf(table, "%s\t%s\n", row, tallies[row])
	}
	if refused > 0 {
		fmt.Fprintf(table, "%s\t%d of %d texts were turned down\n", name, refused, len(corpus))
	}
	return table.Flush()
}

// retriever is Mesh or a peer, with a store that starts empty.
type retriever interface {
	learn(ctx context.Context, text string) (receipt, error)
	recall(ctx context.Context, query string, n int) (answer, error)
}

// group is the part of a set that shares a store.
type group struct {
	corpus  []document
	queries []labelledQuery
	refused int
}

// ask stores the corpus, and scores each query by the ids of the documents behind each of its hits.
func (g *group) ask(ctx context.Context, r retriever, score func(labelledQuery, [][]string)) error {
	keys, documents := map[string]string{}, map[string][]string{}
	for _, d := range g.corpus {
		stored, err := r.learn(ctx, d.Text)
		if err != nil {
			return err
		}
		key := cmp.Or(stored.key, keys[d.Text]) // equal texts share a memory
		keys[d.Text], documents[key] = key, append(documents[key], d.ID)
	}
	g.refused = len(documents[""])
	for _, q := range g.queries {
		a, err := r.recall(ctx, q.Query, 10)
		if err != nil {
			return err
		}
		ranked := make([][]string, min(len(a.keys), 10))
		for i := range ranked {
			if !slices.Contains(a.keys[:i], a.keys[i]) { // two pieces of one text count once
				ranked[i] = documents[a.keys[i]]
			}
		}
		score(q, ranked)
	}
	return nil
}

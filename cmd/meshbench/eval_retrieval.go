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
		t.unanswerable++
		t.abstained += oneIf(len(ranked) == 0)
		return
	}
	t.answerable++
	share := 1 / float64(len(relevant))
	firstRank := 0
	for i, ids := range ranked {
		for _, id := range ids {
			if !slices.Contains(relevant, id) {
				continue
			}
			if firstRank == 0 {
				firstRank = i + 1
			}
			t.recall10 += share
			if i < 5 {
				t.recall5 += share
			}
		}
	}
	if firstRank > 0 {
		t.reciprocalRank += 1 / float64(firstRank)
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
	corpus, err := readRows[document](filepath.Join(dir, "corpus.jsonl"))
	if err != nil {
		return err
	}
	queries, err := readRows[labelledQuery](filepath.Join(dir, "queries.jsonl"))
	if err != nil {
		return err
	}

	tallies := map[string]*tally{}
	score := func(q labelledQuery, ranked [][]string) { e.score(tallies, name, q, ranked) }
	refused := 0
	for _, g := range splitIntoGroups(corpus, queries) {
		err := e.withEmpty(ctx, e.subject, func(s *session) error { return g.ask(ctx, s, score) })
		if err != nil {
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

// score adds a query's result to its set's row, and with --kinds to its kind's.
func (e evaluation) score(tallies map[string]*tally, set string, q labelledQuery, ranked [][]string) {
	rows := []string{set}
	if e.kinds {
		rows = append(rows, set+"/"+q.Kind)
	}
	for _, row := range rows {
		if tallies[row] == nil {
			tallies[row] = &tally{}
		}
		tallies[row].add(ranked, q.Relevant)
	}

	var own tally
	own.add(ranked, q.Relevant)
	if e.misses && own.recall5 == 0 && own.abstained == 0 {
		fmt.Fprintf(e.out, "miss (%s): %q wants %v, got %v\n", q.Kind, q.Query, q.Relevant, ranked)
	}
}

// retriever is Mesh or a peer, with a store that starts empty.
type retriever interface {
	learn(ctx context.Context, text string) (learnResult, error)
	recall(ctx context.Context, query string, n int) (recallResult, error)
}

// group is the part of a set that shares a store.
type group struct {
	corpus  []document
	queries []labelledQuery
	refused int
}

// splitIntoGroups returns the groups in the order of their names.
func splitIntoGroups(corpus []document, queries []labelledQuery) []group {
	byName := map[string]group{}
	for _, d := range corpus {
		g := byName[d.Group]
		g.corpus = append(g.corpus, d)
		byName[d.Group] = g
	}
	for _, q := range queries {
		g := byName[q.Group]
		g.queries = append(g.queries, q)
		byName[q.Group] = g
	}
	var groups []group
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = append(groups, byName[name])
	}
	return groups
}

// ask stores the corpus, and scores each query by the ids of the documents behind each of its hits.
func (g *group) ask(ctx context.Context, r retriever, score func(labelledQuery, [][]string)) error {
	keys := map[string]string{}
	documents := map[string][]string{}
	for _, d := range g.corpus {
		stored, err := r.learn(ctx, d.Text)
		if err != nil {
			return err
		}
		key := cmp.Or(stored.key, keys[d.Text]) // equal texts share a memory
		keys[d.Text] = key
		documents[key] = append(documents[key], d.ID)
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

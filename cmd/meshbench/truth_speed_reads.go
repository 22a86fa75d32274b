package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"text/tabwriter"

	"mesh/cmd/internal/scratch"
)

// timeReads compares two stores of the same size on the same code. In the second, the
// facts' names are misspelt, so that they have nothing to be anchored to.
func (s *truthSpeed) timeReads(ctx context.Context, out io.Writer) error {
	facts := s.change.facts(s.claims)
	anchored, err := s.fillAndPull(ctx, "anchored", facts)
	if err != nil {
		return err
	}
	defer anchored.Close()
	plain, err := s.fillAndPull(ctx, "plain", misspeltFacts(s.claims))
	if err != nil {
		return err
	}
	defer plain.Close()

	reads := []struct {
		name string
		read timedRead
	}{
		{"recall", func(agent *scratch.Agent, run int) error {
			return recall(ctx, agent, facts[run*len(facts)/s.runs].Text)
		}},
		{"brief", func(agent *scratch.Agent, _ int) error {
			_, err := readBrief(ctx, agent)
			return err
		}},
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\nms at %d memories\tanchored\tp95\tnone anchored\tp95\tadded\n", s.memories)
	for _, r := range reads {
		with, without, err := s.timeInTurns(r.read, anchored, plain)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		added := percentile(with, 0.5) - percentile(without, 0.5)
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\n", r.name,
			percentile(with, 0.5), percentile(with, 0.95), percentile(without, 0.5), percentile(without, 0.95), added)
	}
	return table.Flush()
}

// timedRead is one call to a server. The same run asks the same thing.
type timedRead func(agent *scratch.Agent, run int) error

// timeInTurns alternates between two servers, so that other load on the machine falls on both.
// It makes every call twice and keeps the second, when the verdicts are cached.
func (s *truthSpeed) timeInTurns(read timedRead, first, second *scratch.Agent) ([]float64, []float64, error) {
	agents := [2]*scratch.Agent{first, second}
	samples := [2][]float64{make([]float64, s.runs), make([]float64, s.runs)}
	for turn := range 2 * s.runs {
		run := turn % s.runs
		for _, side := range []int{run % 2, 1 - run%2} {
			took, err := milliseconds(func() error { return read(agents[side], run) })
			if err != nil {
				return nil, nil, err
			}
			samples[side][run] = took
		}
	}
	return samples[0], samples[1], nil
}

// fillAndPull stores the facts among made-up memories, pulls, and returns the running server.
func (s *truthSpeed) fillAndPull(ctx context.Context, name string, facts []labelledFact) (*scratch.Agent, error) {
	repo, err := s.startReplay(name)
	if err != nil {
		return nil, err
	}
	if err := importFiller(repo, s.memories-len(facts)); err != nil {
		return nil, fmt.Errorf("filling the store: %w", err)
	}
	if _, err := repo.storeInSession(ctx, facts); err != nil {
		return nil, err
	}
	if err := repo.pull(); err != nil {
		return nil, err
	}
	return repo.Connect(ctx, "meshbench")
}

func importFiller(repo *replay, count int) error {
	vocabulary, err := readVocabulary(os.Getenv("MESH_MODELS"))
	if err != nil {
		return err
	}
	prose := newTextGenerator(vocabulary, memoryStream, 0)
	records := [][]string{{"content", "type"}}
	for range count {
		records = append(records, []string{prose.memory(), "fact"})
	}
	return importCSV(repo.World, records)
}

var wordInName = regexp.MustCompile(`\pL\w*`)

func misspeltFacts(claims []claim) []labelledFact {
	facts := make([]labelledFact, len(claims))
	for i, c := range claims {
		c.name = wordInName.ReplaceAllString(c.name, "${0}q")
		c.detail = wordInName.ReplaceAllString(c.detail, "${0}q")
		facts[i].Text = c.text()
	}
	return facts
}

package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	callsPerTurn = 20
	settle       = 100 * time.Millisecond // the model's threads spin for a while after a call
)

// participant is a server in one trial, with what was measured of it.
type participant struct {
	peerEnv
	running *session
	samples map[string][]float64 // by the table's row
	asked   int
	found   int // replies that held the memory that the query was made from
}

// trial times all the servers that reached one size. They get the same queries and new memories, and none of them twice.
type trial struct {
	participants []*participant
	stored       []string
	runs, starts int
	fresh        *textGenerator
}

// input is one turn's text. A query comes with the memory that it was made from.
type input struct{ text, source string }

// turn has one participant handle one input, and records what it measures.
type turn func(p *participant, in input, record func(row string, sample float64)) error

func (c *peerBench) compareAtSize(ctx context.Context, size int) error {
	t := trial{
		stored: c.texts[:size],
		runs:   c.runs,
		starts: c.starts,
		fresh:  newTextGenerator(c.vocabulary, freshStream, uint64(size)),
	}
	for _, server := range c.servers {
		if !exists(c.kept(server, size)) {
			continue
		}
		p, err := c.newParticipant(server, size)
		if err != nil {
			return fmt.Errorf("%s: %w", server.name, err)
		}
		t.participants = append(t.participants, p)
	}
	// Flush the copies to disk, or the first server to write would pay for them.
	if err := exec.Command("sync").Run(); err != nil {
		return err
	}
	if err := t.timeStarts(ctx); err != nil {
		return err
	}
	if err := t.timeBriefs(); err != nil {
		return err
	}
	if err := t.overMCP(ctx); err != nil {
		return err
	}
	return t.print(c.out)
}

func (c *peerBench) newParticipant(server peer, size int) (*participant, error) {
	env, err := c.restore(server, size)
	if err != nil {
		return nil, err
	}
	disk, err := diskMegabytes(filepath.Join(c.kept(server, size), server.store))
	if err != nil {
		return nil, err
	}
	return &participant{peerEnv: env, samples: map[string][]float64{onDisk: {disk}}}, nil
}

// takeTurns gives each participant the same inputs, perRound at a time, and a different one goes first in each round.
// An extra round at the start is a warm-up, whose samples are thrown away.
func (t *trial) takeTurns(total, perRound int, next func() input, do turn) error {
	left := total + perRound
	for round := 0; left > 0; round++ {
		inputs := make([]input, min(perRound, left))
		for i := range inputs {
			inputs[i] = next()
		}
		left -= len(inputs)

		for i := range t.participants {
			p := t.participants[(round+i)%len(t.participants)]
			record := func(row string, sample float64) {
				if round > 0 {
					p.samples[row] = append(p.samples[row], sample)
				}
			}
			time.Sleep(settle)
			for _, in := range inputs {
				if err := do(p, in, record); err != nil {
					return fmt.Errorf("%s: %w", p.name, err)
				}
			}
		}
	}
	return nil
}

func (t *trial) query() input {
	source := t.stored[1+t.fresh.IntN(len(t.stored)-1)] // any but the probe
	return input{text: t.fresh.query(source), source: source}
}

func (t *trial) memory() input { return input{text: t.fresh.memory()} }

func (t *trial) timeStarts(ctx context.Context) error {
	return t.takeTurns(t.starts, 1, t.query, func(p *participant, query input, record func(string, float64)) error {
		start := time.Now()
		return p.with(ctx, func(s *session) error {
			record(toInitialize, millisecondsSince(start))
			if _, err := s.recall(ctx, query.text, 5); err != nil {
				return err
			}
			record(toFirstRecall, millisecondsSince(start))
			return nil
		})
	})
}

func (t *trial) timeBriefs() error {
	newSession := func() input {
		return input{text: fmt.Sprintf(`{"session_id":%q,"source":"startup"}`, rand.Text())}
	}
	return t.takeTurns(t.starts, 1, newSession, func(p *participant, event input, record func(string, float64)) error {
		if p.brief == nil {
			return nil
		}
		start := time.Now()
		out, err := p.run(event.text, p.brief...)
		if err != nil {
			return err
		}
		record(briefTime, millisecondsSince(start))

		quotesMemory := slices.ContainsFunc(t.stored, func(text string) bool {
			return strings.Contains(out, text[:min(len(text), 30)])
		})
		return expect(quotesMemory, "a brief with a memory in it", out)
	})
}

// overMCP starts every server, and times recalls and then learns.
func (t *trial) overMCP(ctx context.Context) error {
	for _, p := range t.participants {
		running, err := p.start(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		defer running.Close()
		if err := running.checkProbe(ctx); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		p.running = running
	}
	if err := t.timeRecalls(ctx); err != nil {
		return err
	}
	if err := t.timeLearns(ctx); err != nil {
		return err
	}
	for _, p := range t.participants {
		if err := p.finish(t.runs); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) timeRecalls(ctx context.Context) error {
	return t.takeTurns(t.runs, callsPerTurn, t.query, func(p *participant, query input, record func(string, float64)) error {
		start := time.Now()
		result, err := p.running.recall(ctx, query.text, 5)
		if err != nil {
			return err
		}
		record(recallTime, millisecondsSince(start))
		p.asked++
		p.found += oneIf(strings.Contains(result.reply, query.source))
		return nil
	})
}

func (t *trial) timeLearns(ctx context.Context) error {
	return t.takeTurns(t.runs, callsPerTurn, t.memory, func(p *participant, memory input, record func(string, float64)) error {
		start := time.Now()
		result, err := p.running.learn(ctx, memory.text)
		if err != nil {
			return err
		}
		if result.isNew {
			record(learnTime, millisecondsSince(start))
		}
		return nil
	})
}

// finish reads the server's memory use, and checks that it did the work that was timed.
func (p *participant) finish(runs int) error {
	size, err := treeMegabytes(processOf(p.running.Server))
	if err != nil {
		return err
	}
	p.samples[resident] = []float64{size}

	foundEnough := p.keywordsOnly || 4*p.found >= p.asked
	if err := expect(foundEnough, p.name+" to find the source of a quarter of the queries", p.found); err != nil {
		return err
	}
	learned := len(p.samples[learnTime])
	return expect(2*learned > runs, p.name+" to store most new memories", learned)
}

package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// What is measured, as the table heads it.
const (
	toInitialize  = "spawn to initialize, ms"
	toFirstRecall = "spawn to first recall, ms"
	recallTime    = "recall, ms"
	learnTime     = "learn, ms"
	briefTime     = "brief as a process, ms"
	resident      = "resident memory, MB"
	onDisk        = "disk, MB"
)

const (
	callsPerTurn = 20
	settle       = 100 * time.Millisecond // the model's threads spin for a while after a call
)

// entrant is a peer in one heat.
type entrant struct {
	site
	running      *session
	samples      map[string][]float64
	asked, found int
}

// heat is all the peers that reached a size. They get the same queries and new memories, and none of them twice.
type heat struct {
	entrants     []*entrant
	stored       []string
	runs, starts int
	fresh        *writer
}

// errand is one turn's text. A query comes with the memory that it was made from.
type errand struct{ text, source string }

func (c *contest) race(ctx context.Context, size int) error {
	h := heat{stored: c.texts[:size], runs: c.runs, starts: c.starts, fresh: newWriter(c.vocabulary, freshStream, uint64(size))}
	for _, p := range c.field {
		if !exists(c.kept(p, size)) {
			continue
		}
		s, err := c.restore(p, size)
		disk, diskErr := diskMegabytes(filepath.Join(c.kept(p, size), p.store))
		if err := cmp.Or(err, diskErr); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		h.entrants = append(h.entrants, &entrant{site: s, samples: map[string][]float64{onDisk: {disk}}})
	}
	if err := exec.Command("sync").Run(); err != nil { // or the first writer would pay for the copies
		return err
	}
	if err := h.asProcesses(ctx); err != nil {
		return err
	}
	if err := h.overMCP(ctx); err != nil {
		return err
	}
	return h.print(c.out)
}

// takeTurns gives each entrant the same errands, some at a time, and a different one goes first in each round.
// What the first round measures is thrown away, as a warm-up.
func (h *heat) takeTurns(total, each int, next func() errand, do func(*entrant, errand, func(row string, sample float64)) error) error {
	for round, left := 0, total+each; left > 0; round, left = round+1, left-each {
		errands := make([]errand, min(each, left))
		for i := range errands {
			errands[i] = next()
		}
		for turn := range h.entrants {
			e := h.entrants[(round+turn)%len(h.entrants)]
			note := func(row string, sample float64) {
				if round > 0 {
					e.samples[row] = append(e.samples[row], sample)
				}
			}
			time.Sleep(settle)
			for _, errand := range errands {
				if err := do(e, errand, note); err != nil {
					return fmt.Errorf("%s: %w", e.name, err)
				}
			}
		}
	}
	return nil
}

func (h *heat) query() errand {
	source := h.stored[1+h.fresh.IntN(len(h.stored)-1)]
	return errand{h.fresh.query(source), source}
}

func (h *heat) memory() errand { return errand{text: h.fresh.memory()} }

func (h *heat) asProcesses(ctx context.Context) error {
	err := h.takeTurns(h.starts, 1, h.query, func(e *entrant, query errand, note func(string, float64)) error {
		start := time.Now()
		return e.with(ctx, func(s *session) error {
			note(toInitialize, time.Since(start).Seconds()*1000)
			_, err := s.recall(ctx, query.text, 5)
			note(toFirstRecall, time.Since(start).Seconds()*1000)
			return err
		})
	})
	if err != nil {
		return err
	}
	newSession := func() errand { return errand{text: fmt.Sprintf(`{"session_id":%q,"source":"startup"}`, rand.Text())} }
	return h.takeTurns(h.starts, 1, newSession, func(e *entrant, event errand, note func(string, float64)) error {
		if e.brief == nil {
			return nil
		}
		var out string
		took, err := milliseconds(func() (err error) {
			out, err = e.run(event.text, e.brief...)
			return err
		})
		note(briefTime, took)
		quoted := slices.ContainsFunc(h.stored, func(text string) bool { return strings.Contains(out, text[:min(len(text), 30)]) })
		return cmp.Or(err, expect(quoted, "a brief with a memory in it", out))
	})
}

func (h *heat) overMCP(ctx context.Context) (err error) {
	for _, e := range h.entrants {
		if e.running, err = e.start(ctx); err == nil {
			defer e.running.Close()
			err = e.running.prove(ctx)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
	}
	err = h.takeTurns(h.runs, callsPerTurn, h.query, func(e *entrant, query errand, note func(string, float64)) error {
		var a answer
		took, err := milliseconds(func() (err error) {
			a, err = e.running.recall(ctx, query.text, 5)
			return err
		})
		note(recallTime, took)
		e.asked, e.found = e.asked+1, e.found+count(strings.Contains(a.reply, query.source))
		return err
	})
	if err != nil {
		return err
	}
	err = h.takeTurns(h.runs, callsPerTurn, h.memory, func(e *entrant, memory errand, note func(string, float64)) error {
		var r receipt
		took, err := milliseconds(func() (err error) {
			r, err = e.running.learn(ctx, memory.text)
			return err
		})
		if r.isNew {
			note(learnTime, took)
		}
		return err
	})
	for _, e := range h.entrants {
		err = cmp.Or(err, e.finish(h.runs))
	}
	return err
}

// finish checks that the server did the work that was timed, and weighs it.
func (e *entrant) finish(runs int) error {
	size, err := treeMegabytes(&process.Process{Pid: int32(e.running.Server.Process.Pid)})
	e.samples[resident] = []float64{size}
	return cmp.Or(err,
		expect(e.keywordsOnly || 4*e.found >= e.asked, e.name+" to find the source of a quarter of the queries", e.found),
		expect(2*len(e.samples[learnTime]) > runs, e.name+" to store most new memories", len(e.samples[learnTime])))
}

func treeMegabytes(p *process.Process) (float64, error) {
	total, err := megabytes(p)
	children, childrenErr := p.Children()
	err = errors.Join(err, childrenErr)
	for _, child := range children {
		size, childErr := treeMegabytes(child)
		total, err = total+size, errors.Join(err, childErr)
	}
	return total, err
}

// print gives medians, and for each peer the ratio to Mesh, which is the first entrant.
func (h *heat) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	line := func(head string, cell func(*entrant) string) {
		for _, e := range h.entrants {
			head += "\t" + cell(e)
		}
		fmt.Fprintln(table, head)
	}
	line(fmt.Sprintf("\n%d memories", len(h.stored)), func(e *entrant) string { return e.name })
	for _, row := range []string{toInitialize, toFirstRecall, recallTime, learnTime, briefTime, resident, onDisk} {
		line(row, func(e *entrant) string {
			switch {
			case len(e.samples[row]) == 0:
				return "none"
			case e.isMesh():
				return fmt.Sprintf("%.1f", e.median(row))
			}
			return fmt.Sprintf("%.1f (%.1fx)", e.median(row), e.median(row)/h.entrants[0].median(row))
		})
	}
	line("replies with the query's source", func(e *entrant) string { return fmt.Sprintf("%.0f%%", 100*ratio(e.found, e.asked)) })
	return table.Flush()
}

func (e *entrant) median(row string) float64 {
	samples := slices.Sorted(slices.Values(e.samples[row]))
	return samples[(len(samples)-1)/2]
}

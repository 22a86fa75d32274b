package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"mesh/cmd/internal/scratch"
)

// firstBrief is what a new session is told just after a pull.
type firstBrief struct {
	pullMS, briefMS float64
	before, after   string     // the brief on each side of the pull
	recalled        truthScore // of the false facts, recalled after the brief
}

func (s *truthSpeed) timeFirstBriefs(ctx context.Context, out io.Writer) error {
	facts := s.change.facts(s.claims)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "\nafter %d commits\tpull ms\tbrief ms\tfalse in brief: before\tmarked\tunmarked\tfalse flagged in recall\n", s.back)
	var briefs strings.Builder
	for _, sidecar := range []bool{true, false} {
		name := "without sidecar"
		if sidecar {
			name = "with sidecar"
		}
		got, err := s.timeFirstBrief(ctx, facts, sidecar)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		_, before := countFalseFacts(got.before, facts)
		marked, unmarked := countFalseFacts(got.after, facts)
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%d\t%d\t%d\t%s\n", name, got.pullMS, got.briefMS,
			before, marked, unmarked, outOf(got.recalled.falseFlagged, got.recalled.falseFacts))
		fmt.Fprintf(&briefs, "\nThe brief %s:\n\n%s\n", name, got.after)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if s.verbose {
		fmt.Fprint(out, briefs.String())
	}
	return nil
}

func (s *truthSpeed) timeFirstBrief(ctx context.Context, facts []labelledFact, sidecar bool) (_ firstBrief, err error) {
	repo, err := s.startReplay(fmt.Sprint("sidecar-", sidecar))
	if err != nil {
		return firstBrief{}, err
	}
	if sidecar {
		if _, err := repo.Run("mesh", "watch", "start"); err != nil {
			return firstBrief{}, err
		}
		defer func() {
			_, stopErr := repo.Run("mesh", "watch", "stop")
			err = errors.Join(err, stopErr)
		}()
	}
	stored, err := repo.storeInSession(ctx, facts)
	if err != nil {
		return firstBrief{}, err
	}
	return s.briefAroundPull(ctx, repo, stored)
}

func (s *truthSpeed) briefAroundPull(ctx context.Context, repo *replay, stored []storedFact) (got firstBrief, err error) {
	got.before, err = repo.briefInSession(ctx)
	if err != nil {
		return got, err
	}
	got.pullMS, err = milliseconds(repo.pull)
	if err != nil {
		return got, err
	}
	time.Sleep(s.pause)

	// The server's start is timed too, or work could hide in it.
	start := time.Now()
	agent, err := repo.Connect(ctx, "meshbench")
	if err != nil {
		return got, fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	got.after, err = readBrief(ctx, agent)
	if err != nil {
		return got, err
	}
	got.briefMS = time.Since(start).Seconds() * 1000

	broken := slices.DeleteFunc(stored, func(fact storedFact) bool { return fact.Holds })
	outcomes, err := recallFacts(ctx, agent, broken)
	if err != nil {
		return got, err
	}
	got.recalled = scoreOutcomes(outcomes)
	return got, nil
}

func (r *replay) storeInSession(ctx context.Context, facts []labelledFact) ([]storedFact, error) {
	agent, err := r.Connect(ctx, "meshbench")
	if err != nil {
		return nil, fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	return storeFacts(ctx, agent, facts)
}

func (r *replay) briefInSession(ctx context.Context) (string, error) {
	agent, err := r.Connect(ctx, "meshbench")
	if err != nil {
		return "", fmt.Errorf("starting the server: %w", err)
	}
	defer agent.Close()
	return readBrief(ctx, agent)
}

func readBrief(ctx context.Context, agent *scratch.Agent) (string, error) {
	var reply struct {
		Text     string `json:"brief_markdown"`
		Memories int    `json:"total_memories"`
	}
	if err := agent.Call(ctx, "mesh_project_brief", struct{}{}, &reply); err != nil {
		return "", err
	}
	return reply.Text, expect(reply.Memories > 0, "a brief with memories", reply)
}

var doubtMark = regexp.MustCompile(`(?i)\b(stale|check|needs_check)\b`)

// countFalseFacts counts the false facts that a brief shows, by whether their line or its heading warns of it.
func countFalseFacts(brief string, facts []labelledFact) (marked, unmarked int) {
	heading := ""
	for line := range strings.Lines(brief) {
		if strings.HasPrefix(line, "#") {
			heading = line
		}
		for _, fact := range facts {
			before, after, shown := strings.Cut(line, fact.Text)
			if fact.Holds || !shown {
				continue
			}
			if doubtMark.MatchString(heading + before + " " + after) {
				marked++
			} else {
				unmarked++
			}
		}
	}
	return marked, unmarked
}

package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// lessonScores counts the turns in which the agent was asked to record something.
type lessonScores struct {
	lessons, lessonsAsked   int
	ordinary, ordinaryAsked int
	forcedTurns             int       // of all that were asked
	tokens                  []float64 // that hooks added to each session, besides the brief
}

// measureLessons replays each transcript with an agent that never records anything.
func measureLessons(run momentsRun) error {
	var scores lessonScores
	for _, t := range run.transcripts {
		if err := scores.replay(run, t); err != nil {
			return fmt.Errorf("replaying %s: %w", t.Name, err)
		}
	}
	fmt.Fprintf(run.out, "Transcripts: %d\n", len(run.transcripts))
	fmt.Fprintf(run.out, "Asked in turns with a lesson: %s\n", shareOf(scores.lessonsAsked, scores.lessons))
	fmt.Fprintf(run.out, "Asked in ordinary turns: %s\n", shareOf(scores.ordinaryAsked, scores.ordinary))
	fmt.Fprintf(run.out, "Requests that forced another turn: %s\n", shareOf(scores.forcedTurns, scores.lessonsAsked+scores.ordinaryAsked))
	fmt.Fprintf(run.out, "Tokens added to a session: median %.0f, most %.0f\n", upperMedian(scores.tokens), percentile(scores.tokens, 1))
	return nil
}

func (s *lessonScores) replay(run momentsRun, t transcript) error {
	const charactersPerToken = 4
	session, err := newHookSession(run.root, run.mesh)
	if err != nil {
		return err
	}
	if err := storeLabels(session, t); err != nil {
		return err
	}
	if _, err := session.start(); err != nil {
		return err
	}
	characters := 0
	for i, turn := range t.Turns {
		during, atStop, err := session.turn(turn)
		if err != nil {
			return err
		}
		told := during + atStop
		characters += utf8.RuneCountInString(told)
		s.count(turn, asksToRecord(told))
		s.forcedTurns += oneIf(asksToRecord(atStop))
		if run.verbose && (turn.Lesson != "" || asksToRecord(told)) {
			fmt.Fprintf(run.out, "%s, turn %d: lesson %.100q, told %.60q\n", t.Name, i+1, turn.Lesson, told)
		}
	}
	s.tokens = append(s.tokens, float64(characters)/charactersPerToken)
	return nil
}

// storeLabels has a person store all that the transcript teaches, so that the hooks have much to say that bears on it.
// Their requests do not depend on what is stored.
func storeLabels(session *hookSession, t transcript) error {
	var memories []string
	for _, turn := range t.Turns {
		memories = append(memories, turn.Lesson)
		for _, step := range turn.Steps {
			memories = append(memories, step.Fix)
		}
	}
	slices.Sort(memories)
	for _, memory := range slices.Compact(memories) {
		if memory == "" {
			continue
		}
		if _, err := session.Run("mesh", "add", "--", memory); err != nil {
			return err
		}
	}
	return nil
}

func asksToRecord(told string) bool { return strings.Contains(told, "mesh_learn") }

func (s *lessonScores) count(turn transcriptTurn, asked bool) {
	if turn.Lesson != "" {
		s.lessons++
		s.lessonsAsked += oneIf(asked)
	} else {
		s.ordinary++
		s.ordinaryAsked += oneIf(asked)
	}
}

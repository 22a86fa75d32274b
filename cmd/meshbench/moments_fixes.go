package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// fixScores counts the failed commands that were told something.
type fixScores struct {
	stored, storedTold   int // with their fix in the store, and told that fix
	heldOut, heldOutTold int // with their fix left out, and told anything
	unfixed, unfixedTold int // with no fix known, and told anything
}

// measureFixes scores each transcript in a store with its own fixes, as its project would have them. It then scores them
// all in one store, where another project's fix for the same error counts as wrong.
func measureFixes(run momentsRun) error {
	facts, err := factsBeside(run.facts)
	if err != nil {
		return err
	}
	if len(facts) == 0 {
		return fmt.Errorf("there are no facts beside %s: give --facts", run.facts)
	}

	var apart, pooled fixScores
	for _, t := range run.transcripts {
		if err := apart.add(run, facts, t); err != nil {
			return err
		}
	}
	apart.print(run.out, "Each transcript with its own fixes")
	if err := pooled.add(run, facts, run.transcripts...); err != nil {
		return err
	}
	pooled.print(run.out, "All fixes in one store")
	return nil
}

// add fails each command in a store that has some transcripts' fixes, their other lessons and ordinary facts,
// all with the type fact. A command that has a fix is then failed again, in a store that lacks only that.
func (scores *fixScores) add(run momentsRun, facts []string, transcripts ...transcript) error {
	failures, fixes, lessons := failuresOf(transcripts)
	facts = slices.Concat(facts, lessons)
	err := run.failEach(failures, slices.Concat(facts, fixes), func(failure transcriptStep, told string) {
		if failure.Fix == "" {
			scores.unfixed++
			scores.unfixedTold += oneIf(told != "")
			run.listIf(told != "", "without a fix", failure, told)
			return
		}
		hasFix := strings.Contains(onlyLetters(told), onlyLetters(failure.Fix))
		scores.stored++
		scores.storedTold += oneIf(hasFix)
		run.listIf(!hasFix, "missed", failure, told)
	})
	if err != nil {
		return err
	}

	for i, fix := range fixes {
		own := slices.DeleteFunc(slices.Clone(failures), func(failure transcriptStep) bool { return failure.Fix != fix })
		err := run.failEach(own, slices.Concat(facts, fixes[:i], fixes[i+1:]), func(failure transcriptStep, told string) {
			scores.heldOut++
			scores.heldOutTold += oneIf(told != "")
			run.listIf(told != "", "held out", failure, told)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (scores *fixScores) print(out io.Writer, title string) {
	fmt.Fprintf(out, "%s:\n", title)
	fmt.Fprintf(out, "Failed commands that got their stored fix: %s\n", shareOf(scores.storedTold, scores.stored))
	fmt.Fprintf(out, "With their fix held out, that got anything: %s\n", shareOf(scores.heldOutTold, scores.heldOut))
	fmt.Fprintf(out, "With no fix known, that got anything: %s\n", shareOf(scores.unfixedTold, scores.unfixed))
}

func shareOf(part, whole int) string {
	return fmt.Sprintf("%d of %d, %.1f%%", part, whole, 100*ratio(part, whole))
}

// failuresOf leaves out the lesson of a turn that has a fix, since that is often the fix again.
func failuresOf(transcripts []transcript) (failures []transcriptStep, fixes, lessons []string) {
	for _, t := range transcripts {
		for _, turn := range t.Turns {
			hasFix := false
			for _, step := range turn.Steps {
				if step.Tool != "shell" || !step.Failed {
					continue
				}
				failures = append(failures, step)
				hasFix = hasFix || step.Fix != ""
				if step.Fix != "" && !slices.Contains(fixes, step.Fix) {
					fixes = append(fixes, step.Fix)
				}
			}
			if turn.Lesson != "" && !hasFix {
				lessons = append(lessons, turn.Lesson)
			}
		}
	}
	return failures, fixes, lessons
}

// failEach stores some memories in a new project, and fails each command there in a session of its own.
func (r momentsRun) failEach(failures []transcriptStep, memories []string, count func(failure transcriptStep, told string)) error {
	session, err := newHookSession(r.root, r.mesh)
	if err != nil {
		return err
	}
	records := [][]string{{"content", "type"}}
	for _, text := range memories {
		records = append(records, []string{text, "fact"})
	}
	if err := importCSV(session.World, records); err != nil {
		return err
	}
	for i, failure := range failures {
		session.id = fmt.Sprint("failure-", i)
		told, err := session.step(failure)
		if err != nil {
			return err
		}
		count(failure, told)
	}
	return nil
}

func (r momentsRun) listIf(isWrong bool, what string, failure transcriptStep, told string) {
	if r.verbose && isWrong {
		fmt.Fprintf(r.out, "%s: %.60q, whose fix is %.100q, was told %q\n", what, failure.Command, failure.Fix, told)
	}
}

// onlyLetters undoes the escapes that a hook puts in stored text.
func onlyLetters(text string) string {
	text = strings.ReplaceAll(text, "&lt;", "")
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// momentsRun is what each measure of `meshbench moments` is given.
type momentsRun struct {
	transcripts []transcript
	root, mesh  string // for newHookSession
	facts       string // a split of labelled pairs, whose set gives the ordinary facts
	verbose     bool   // list each case, besides the totals
	out         io.Writer
}

// momentsMeasure replays the transcripts, and prints its figures.
type momentsMeasure struct {
	name string
	run  func(momentsRun) error
}

func momentsMeasures() []momentsMeasure {
	return []momentsMeasure{
		{"lessons", measureLessons},
		{"fixes", measureFixes},
	}
}

func momentsCommand() *cobra.Command {
	var names, chosen []string
	for _, measure := range momentsMeasures() {
		names = append(names, measure.name)
	}
	var run momentsRun
	cmd := &cobra.Command{
		Use:   "moments DIR",
		Short: "Replay labelled transcripts through the hooks, and count when Mesh asks and speaks",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, name := range chosen {
				if !slices.Contains(names, name) {
					return fmt.Errorf("there is no measure %q: choose from %s", name, strings.Join(names, ", "))
				}
			}
			run.transcripts, err = readTranscripts(args[0])
			if err != nil {
				return err
			}
			run.mesh = meshBinary(cmd)
			run.out = cmd.OutOrStdout()
			return run.measure(chosen)
		},
	}
	cmd.Flags().StringSliceVar(&chosen, "only", names, "the measures to take")
	cmd.Flags().StringVar(&run.facts, "facts", "cmd/meshbench/testdata/sets/corrections/dev.jsonl", "labelled pairs, whose facts are stored beside the fixes")
	cmd.Flags().BoolVar(&run.verbose, "verbose", false, "list each case, besides the totals")
	return cmd
}

func (r momentsRun) measure(chosen []string) error {
	root, cleanUp, err := workFolder("", "meshbench-moments")
	if err != nil {
		return err
	}
	defer cleanUp()
	r.root = root

	for _, measure := range momentsMeasures() {
		if !slices.Contains(chosen, measure.name) {
			continue
		}
		if err := measure.run(r); err != nil {
			return fmt.Errorf("measuring %s: %w", measure.name, err)
		}
	}
	return nil
}

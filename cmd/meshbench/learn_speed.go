package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// learnSpeed times a server that learns facts about a real repository, each of which has to be anchored.
type learnSpeed struct {
	mesh, clone string
	runs        int
}

func learnSpeedCommand() *cobra.Command {
	var s learnSpeed
	cmd := &cobra.Command{
		Use:   "learn-speed CLONE",
		Short: "Time a server that learns and recalls the sentences in a repository's own comments",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s.mesh = meshBinary(cmd)
			s.clone = args[0]
			return s.run(cmd.Context(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().IntVar(&s.runs, "runs", 200, "how many sentences are learned, at most")
	return cmd
}

func (s *learnSpeed) run(ctx context.Context, out io.Writer) error {
	if s.runs < 1 {
		return errors.New("--runs must be above 0")
	}
	root, err := os.MkdirTemp("", "mesh-learn-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	repo, err := newReplay(root, s.mesh, s.clone)
	if err != nil {
		return err
	}
	if err := repo.start("HEAD", "HEAD"); err != nil {
		return err
	}
	sentences, err := commentSentences(repo)
	if err != nil {
		return err
	}
	sentences = sentences[:min(len(sentences), s.runs)]
	if _, err := repo.Run("mesh", "code", "search", "--scope", "files", "--", sentences[0]); err != nil {
		return fmt.Errorf("indexing the code: %w", err)
	}

	agent, err := repo.Connect(ctx, "meshbench")
	if err != nil {
		return err
	}
	defer agent.Close()
	const line = "%-16s %9s %9s\n"
	fmt.Fprintf(out, line, fmt.Sprint(len(sentences), " sentences"), "median ms", "p95")
	for _, row := range []struct {
		name string
		call func(sentence string) error
	}{
		{"learn", func(sentence string) error {
			return agent.Call(ctx, "mesh_learn", map[string]string{"content": sentence}, &learnReply{})
		}},
		{"recall", func(sentence string) error { return recall(ctx, agent, sentence) }},
	} {
		samples := make([]float64, len(sentences))
		for i, sentence := range sentences {
			samples[i], err = milliseconds(func() error { return row.call(sentence) })
			if err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
		}
		median, p95 := summarise(samples)
		fmt.Fprintf(out, line, row.name, median, p95)
	}
	return nil
}

// commentSentences lists the comments that are one whole sentence on a line, shuffled in the same way each time.
func commentSentences(repo *replay) ([]string, error) {
	lines, err := repo.Run("git", "grep", "-I", "-h", "-E", `^[[:space:]]*(//|#|""") ?[A-Z][a-z][^.]{30,}\.(""")?$`)
	if err != nil {
		return nil, fmt.Errorf("found no comment that is a sentence: %w", err)
	}
	var sentences []string
	for line := range strings.Lines(lines) {
		sentences = append(sentences, strings.Trim(line, " \t\n/#\""))
	}
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	rand.New(rand.NewPCG(0, 0)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences, nil
}

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// commitSpan is a history cut at a base commit: what Mesh may know, and what it is asked to foresee.
type commitSpan struct {
	repo      *replay
	base, tip string
	tracked   map[string]bool // the files at the base
	past      []loggedCommit  // up to the base, newest first
	future    []loggedCommit  // those after it that make a fair question, newest first
}

type loggedCommit struct {
	subject string
	files   []string
}

func readSpan(repo *replay, back int, revision string) (*commitSpan, error) {
	const mostPast, mostFuture = "--max-count=6000", 150
	base, tip, err := repo.ends(back, revision)
	if err != nil {
		return nil, err
	}
	span := &commitSpan{repo: repo, base: base, tip: tip, tracked: map[string]bool{}}

	names, err := repo.askClone("ls-tree", "-r", "--name-only", "-z", base)
	if err != nil {
		return nil, fmt.Errorf("listing the files: %w", err)
	}
	for _, name := range splitOnNUL(names) {
		span.tracked[name] = true
	}
	span.past, err = readLog(repo, mostPast, base)
	if err != nil {
		return nil, err
	}
	future, err := readLog(repo, base+".."+tip)
	if err != nil {
		return nil, err
	}
	future = slices.DeleteFunc(future, func(c loggedCommit) bool { return !span.isFair(c) })
	span.future = future[max(0, len(future)-mostFuture):] // those nearest to the base
	return span, nil
}

func readLog(repo *replay, revisions ...string) ([]loggedCommit, error) {
	args := []string{"log", "--no-merges", "--no-renames", "--name-only", "-z", "--format=%x01%s%x02"}
	log, err := repo.askClone(append(args, revisions...)...)
	if err != nil {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	var commits []loggedCommit
	for _, entry := range strings.Split(log, "\x01")[1:] {
		subject, names, _ := strings.Cut(entry, "\x02")
		commits = append(commits, loggedCommit{subject, splitOnNUL(strings.TrimLeft(names, "\x00\n"))})
	}
	return commits, nil
}

func splitOnNUL(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

var (
	sourceName = regexp.MustCompile(`\.(go|py|tsx?|jsx?|rs|java|kt|rb|php|cs|c|h|cc|cpp)$`)
	sideName   = regexp.MustCompile(`(^|/)(tests?|testing|__tests__|testdata|examples?|playground|docs?|www)/|[._](test|spec)\.|(^|/)test_`)
	pullNumber = regexp.MustCompile(`\s*\(#\d+\)`)
)

// isSource reports a file at the base that is code, and neither a test nor an example.
func (s *commitSpan) isSource(name string) bool {
	return s.tracked[name] && sourceName.MatchString(name) && !sideName.MatchString(name)
}

func (s *commitSpan) sourcesOf(c loggedCommit) []string {
	return slices.DeleteFunc(slices.Clone(c.files), func(name string) bool { return !s.isSource(name) })
}

// isFair reports a commit whose subject says enough, and that changed a few of the base's source files.
func (s *commitSpan) isFair(c loggedCommit) bool {
	const fewestWords = 4
	sources := len(s.sourcesOf(c))
	return sources >= 1 && sources <= filesCounted && len(strings.Fields(c.subject)) >= fewestWords
}

// tasks asks for each commit's source files by its subject.
func (s *commitSpan) tasks() []fileQuestion {
	var questions []fileQuestion
	for _, c := range s.future {
		questions = append(questions, fileQuestion{pullNumber.ReplaceAllString(c.subject, ""), s.sourcesOf(c)})
	}
	return questions
}

// edits asks for each commit's other files, of any kind, by its first source file.
func (s *commitSpan) edits() []fileQuestion {
	const mostOthers = 8
	var questions []fileQuestion
	for _, c := range s.future {
		first := s.sourcesOf(c)[0]
		others := slices.DeleteFunc(slices.Clone(c.files), func(name string) bool { return name == first || !s.tracked[name] })
		if len(others) >= 1 && len(others) <= mostOthers {
			questions = append(questions, fileQuestion{first, others})
		}
	}
	return questions
}

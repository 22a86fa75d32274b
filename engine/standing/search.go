package standing

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mesh/engine/git"
)

const (
	// mostCommits bounds one search. Past it, Mesh cannot tell that some work did not land.
	mostCommits = 2000
	// clockSkew is how far another machine's clock may be behind this one's.
	clockSkew = 24 * time.Hour
)

// earliest is the time before which no commit can have landed the tie's work.
func (t *tie) earliest() time.Time {
	return time.Unix(max(t.First.At, t.Draft.At), 0).Add(-clockSkew)
}

// searchTrunk brings each tie's Found level with the default branch, which was at some other tips at the last look.
func (s *survey) searchTrunk(ctx context.Context, ties []*tie, before []string) error {
	moved := !slices.Equal(before, s.refs.trunk)
	for _, t := range ties {
		var err error
		switch {
		case t.hasLanded():
		case !t.Searched || len(before) == 0:
			t.Found = nil
			bases := slices.DeleteFunc([]string{t.First.Base, t.Draft.Base}, func(sha string) bool { return sha == "" })
			err = s.addFound(ctx, t, git.Range{Include: s.refs.trunk, Exclude: bases, Since: t.earliest()})
		case moved:
			err = s.addFound(ctx, t, git.Range{Include: s.refs.trunk, Exclude: before})
		}
		if err != nil {
			return err
		}
		t.Searched = true
	}
	return nil
}

func (s *survey) addFound(ctx context.Context, t *tie, commits git.Range) error {
	found, complete, err := s.search(ctx, t, commits)
	if err != nil {
		return err
	}
	t.Unsure = t.Unsure || !complete
	t.Found = common(slices.Concat(t.Found, found), t.marks())
	slices.Sort(t.Found)
	t.Found = slices.Compact(t.Found)
	return nil
}

// undoDropped takes back what was found in commits that the default branch no longer has.
func (s *survey) undoDropped(ctx context.Context, ties []*tie, before []string) error {
	if slices.Equal(before, s.refs.trunk) {
		return nil
	}
	dropped := git.Range{Include: before, Exclude: s.refs.trunk}
	hashes, err := s.hashes(ctx, dropped)
	if err != nil || len(hashes) == 0 {
		return err
	}
	for _, t := range ties {
		found, _, err := s.search(ctx, t, dropped)
		if err != nil {
			return err
		}
		wasDropped := func(sha string) bool { return slices.Contains(hashes, sha) }
		if len(found) > 0 || slices.ContainsFunc(t.commits(), wasDropped) {
			t.Searched = false
			t.LandedAt = 0
		}
	}
	return nil
}

// search lists those of a tie's marks that some commits have. complete is false if it could not read them all.
func (s *survey) search(ctx context.Context, t *tie, commits git.Range) (found []mark, complete bool, err error) {
	marks := t.marks()
	if len(marks) == 0 {
		return nil, true, nil
	}
	hashes, err := s.hashes(ctx, commits)
	if err != nil {
		return nil, false, err
	}
	lines, err := s.linesOf(ctx, hashes)
	if err != nil {
		return nil, false, err
	}
	found = slices.DeleteFunc(marks, func(m mark) bool {
		_, has := slices.BinarySearch(lines.marks, m)
		return !has
	})
	return found, lines.complete && len(hashes) < mostCommits, nil
}

// hashes lists the newest commits of a range.
func (s *survey) hashes(ctx context.Context, commits git.Range) ([]string, error) {
	commits.Newest = mostCommits
	commits.Include = slices.Sorted(slices.Values(commits.Include))
	key := fmt.Sprint(commits)
	if known, isKnown := s.ranges[key]; isKnown {
		return known, nil
	}
	hashes, err := s.repo.Hashes(ctx, commits)
	if err != nil {
		return nil, fmt.Errorf("listing commits: %w", err)
	}
	s.ranges[key] = hashes
	return hashes, nil
}

// lines is the marks of all the lines that some commits change, sorted.
type lines struct {
	marks    []mark
	complete bool
}

// linesOf reads each commit only once in a survey, however many ties ask for it.
func (s *survey) linesOf(ctx context.Context, hashes []string) (lines, error) {
	key := fmt.Sprint(hashes)
	if known, isKnown := s.lines[key]; isKnown {
		return known, nil
	}
	unread := slices.DeleteFunc(slices.Clone(hashes), func(sha string) bool {
		_, isRead := s.commitMarks[sha]
		return isRead
	})
	for _, sha := range unread {
		s.commitMarks[sha] = nil
	}
	err := s.repo.LinesChangedBy(ctx, unread, func(line git.ChangedLine) {
		s.commitMarks[line.Commit] = append(s.commitMarks[line.Commit], markOf(line))
	})
	if ctx.Err() != nil {
		return lines{}, ctx.Err()
	}
	s.lacksFiles = s.lacksFiles || err != nil // as a partial clone may

	all := lines{complete: !s.lacksFiles}
	for _, sha := range hashes {
		all.marks = append(all.marks, s.commitMarks[sha]...)
	}
	slices.Sort(all.marks)
	all.marks = slices.Compact(all.marks)
	s.lines[key] = all
	return all, nil
}

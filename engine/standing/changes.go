package standing

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"mesh/engine/git"
)

// changes is some work, with its text.
type changes struct {
	work
	unsure bool          // git could not read it
	marks  map[mark]bool // all of them
	text   changeText
}

// changesAt reads what a commit has that the default branch lacks. It returns nil if that is nothing.
func (s *survey) changesAt(ctx context.Context, tip string) (*changes, error) {
	if known, isKnown := s.changes[tip]; isKnown {
		return known, nil
	}
	commits, err := s.repo.Messages(ctx, git.Range{Include: []string{tip}, Exclude: s.refs.trunk, Newest: mostCommits})
	if err != nil {
		return nil, err
	}
	if len(commits) == 0 {
		s.changes[tip] = nil
		return nil, nil
	}
	base, err := s.repo.MergeBase(ctx, tip, s.refs.trunk...)
	if err != nil {
		return nil, err
	}
	s.changes[tip] = s.readChanges(ctx, base, commits)
	return s.changes[tip], ctx.Err()
}

// changesOf reads one commit's own changes, wherever it is. It returns nil if the commit was pruned.
func (s *survey) changesOf(ctx context.Context, sha string) (*changes, error) {
	commits, err := s.repo.Messages(ctx, git.Range{Include: []string{sha}, Exactly: true})
	if err != nil || len(commits) == 0 || len(commits[0].Parents) == 0 {
		return nil, err
	}
	return s.readChanges(ctx, commits[0].Parents[0], commits), ctx.Err()
}

// readChanges takes the commits oldest first. A shallow or a partial clone may lack their base or their files.
func (s *survey) readChanges(ctx context.Context, base string, commits []git.Commit) *changes {
	tip := commits[len(commits)-1]
	c := &changes{work: work{Commit: tip.SHA, Base: base, At: tip.Time.Unix()}}
	for _, commit := range commits {
		c.text.add(commit.Subject())
	}
	unread := &changes{work: c.work, text: c.text, unsure: true}
	if base == "" {
		return unread
	}

	whole := newSampler()
	err := s.repo.LinesChanged(ctx, base, tip.SHA, func(line git.ChangedLine) {
		whole.add(line)
		c.text.addLine(line)
	})
	if err != nil {
		return unread
	}
	c.marks = whole.all()
	c.Marks = whole.sample(sampleSize)
	if len(commits) == 1 {
		return c
	}

	last := newSampler()
	err = s.repo.LinesChangedBy(ctx, []string{tip.SHA}, func(line git.ChangedLine) {
		if c.marks[markOf(line)] {
			last.add(line)
		}
	})
	if err != nil {
		return unread
	}
	c.Last = last.sample(lastSampleSize)
	return c
}

// uncommitted reads the changes in this work tree.
func (s *survey) uncommitted(ctx context.Context) (*changes, error) {
	if s.draft != nil {
		return s.draft, nil
	}
	c := &changes{}
	lines := newSampler()
	err := s.repo.LinesUncommitted(ctx, func(line git.ChangedLine) {
		lines.add(line)
		c.text.addLine(line)
	})
	c.unsure = err != nil // such as on a branch that has no commit yet
	c.marks = lines.all()
	c.Marks = lines.sample(sampleSize)
	s.draft = c
	return c, ctx.Err()
}

// changeText is the start of what some changes say, in lower case: paths, subjects and lines.
type changeText struct {
	paths []string
	lines []string
}

func (c *changeText) add(text string) {
	const mostLines, longestLine = 20_000, 300
	if len(c.lines) < mostLines {
		c.lines = append(c.lines, strings.Map(fold, text[:min(len(text), longestLine)]))
	}
}

// fold writes an identifier as its search term has it.
func fold(r rune) rune {
	if r == '_' || r == '-' || r == '.' {
		return -1
	}
	return unicode.ToLower(r)
}

func (c *changeText) addLine(line git.ChangedLine) {
	if !slices.Contains(c.paths[max(len(c.paths)-1, 0):], line.Path) {
		c.paths = append(c.paths, line.Path)
		c.add(line.Path)
	}
	c.add(string(line.Text))
}

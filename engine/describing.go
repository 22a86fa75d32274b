package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mesh/engine/caller"
	"mesh/engine/changelog/writeup"
	"mesh/engine/code"
	"mesh/engine/code/index"
	"mesh/engine/git"
)

// WrittenUp is a text to publish, with what its author should know first.
type WrittenUp struct {
	writeup.Text
	Secrets []writeup.Leak `json:"secrets,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	Scope
}

// span is the part of the history that is written up.
type span struct {
	git.Diff
	files   []git.FileChange
	commits []git.Commit
	notes   []string
}

// CommitMessage writes up the staged change, or else the whole working diff.
func (e *Engine) CommitMessage(ctx context.Context, c caller.Caller) (WrittenUp, error) {
	return e.writeUp(ctx, c, "commit_msg", writeup.CommitMessage, func(repo *git.Repo) (s span, err error) {
		if s.From, err = repo.Head(ctx); err != nil {
			return s, err
		}
		if operation := repo.Merging(); operation != "" {
			s.notes = append(s.notes, "a "+operation+" is in progress, for which git has a message of its own")
		}
		s.To = git.Staged
		if s.files, err = repo.Changed(ctx, s.Diff); err != nil || len(s.files) > 0 {
			return s, err
		}
		s.To, s.notes = git.WorkTree, append(s.notes, "nothing is staged, so this describes the whole working diff")
		if s.files, err = repo.Changed(ctx, s.Diff); err == nil && len(s.files) == 0 {
			err = errors.New("there is nothing to commit: change a file first")
		}
		return s, err
	})
}

// PullRequest writes up the commits since a base, by default the default branch.
func (e *Engine) PullRequest(ctx context.Context, c caller.Caller, base string) (WrittenUp, error) {
	return e.writeUp(ctx, c, "pr", writeup.PullRequest, func(repo *git.Repo) (s span, err error) {
		if s.To, err = repo.Head(ctx); s.To == "" {
			return s, cmp.Or(err, errors.New("this branch has no commits yet: make one first"))
		}
		if base == "" {
			if base, err = repo.DefaultBranch(ctx); err != nil {
				return s, err
			}
		}
		if s.From, err = repo.Fork(ctx, base); err != nil {
			return s, err
		}
		if s.commits, err = repo.Log(ctx, git.Range{Include: []string{s.To}, Exclude: []string{s.From}}); err != nil {
			return s, err
		}
		if len(s.commits) == 0 {
			s.To, s.notes = git.WorkTree, []string{"there are no commits beyond " + base + ", so this describes the working diff"}
		} else if left, _ := repo.Uncommitted(ctx); len(left) > 0 {
			s.notes = []string{"uncommitted changes are left out"}
		}
		if s.files, err = repo.Changed(ctx, s.Diff); err == nil && len(s.files) == 0 {
			err = fmt.Errorf("this branch changes nothing since %.64q: commit something, or give another --base", base)
		}
		return s, err
	})
}

func (e *Engine) writeUp(ctx context.Context, c caller.Caller, action string, word func(writeup.Change) writeup.Text, find func(*git.Repo) (span, error)) (WrittenUp, error) {
	c.IncludePrivate = false // the text is for others
	return audited(ctx, e.Ledger, c, action, Reads, func(p *Project) (out WrittenUp, err error) {
		if p.Repo == nil {
			return out, errors.New("there is no git repository here, so there is no change to describe: change to one")
		}
		s, err := find(p.Repo)
		if err != nil {
			return out, err
		}
		var hashes []string
		change := writeup.Change{Files: s.files}
		for _, commit := range s.commits {
			if hashes = append(hashes, commit.SHA); speaksForItself(commit) {
				change.Commits = append(change.Commits, commit)
			}
		}
		earlier, err := p.earlierCommits(ctx, s.From)
		for _, commit := range earlier {
			if speaksForItself(commit) {
				change.History = append(change.History, commit.Subject())
			}
		}
		// Linked repositories are left out: their names are this machine's business.
		err = cmp.Or(err, e.viewCode(ctx, p.Place, func(g *index.Graph) (err error) {
			change.Impact, err = code.ImpactOfDiff(ctx, g, nil, s.Diff, s.files, code.Reach{})
			return err
		}))
		if err == nil {
			err = p.addContext(ctx, &change, hashes, earlier)
		}
		if err != nil {
			return out, err
		}
		out = WrittenUp{Text: word(change), Notes: slices.Concat(s.notes, change.Impact.Diff.Notes), Scope: p.quoting()}
		out.Secrets, err = writeup.Leaks(ctx, p.Repo, s.Diff, hashes)
		return out, err
	})
}

// earlierCommits reads a commit and those just before it, oldest first.
func (p *Project) earlierCommits(ctx context.Context, last string) ([]git.Commit, error) {
	if last == "" {
		return nil, nil
	}
	return p.Repo.Messages(ctx, git.Range{Include: []string{last}, Newest: 100})
}

// speaksForItself is false of merges, and of commits that are to be folded into others.
func speaksForItself(commit git.Commit) bool {
	kind, _, _ := strings.Cut(commit.Subject(), "! ")
	return len(commit.Parents) < 2 && !slices.Contains([]string{"fixup", "squash", "amend"}, kind)
}

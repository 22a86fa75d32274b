package codemap

import (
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
	"mesh/engine/internal/store"
	"mesh/engine/project"
)

// WriteUpReply is a commit message or a pull request's text, with what its author should know before publishing it.
type WriteUpReply struct {
	writeup.Text
	Secrets []writeup.Leak `json:"secrets,omitempty"`
	Notes   []string       `json:"notes,omitempty"`
	project.Scope
}

// CommitMessage writes up the staged change, or else the whole working diff.
func (o *Ops) CommitMessage(ctx context.Context, c caller.Caller) (WriteUpReply, error) {
	return o.writeUp(ctx, c, "commit_msg", writeup.CommitMessage, func(repo *git.Repo) (changeSet, error) {
		return changesToCommit(ctx, repo)
	})
}

// PullRequest writes up the commits since a base, by default the default branch.
func (o *Ops) PullRequest(ctx context.Context, c caller.Caller, base string) (WriteUpReply, error) {
	return o.writeUp(ctx, c, "pr", writeup.PullRequest, func(repo *git.Repo) (changeSet, error) {
		return changesSince(ctx, repo, base)
	})
}

func (o *Ops) writeUp(ctx context.Context, c caller.Caller, action string,
	write func(writeup.Change) writeup.Text, findChanges func(*git.Repo) (changeSet, error),
) (reply WriteUpReply, err error) {
	c.IncludePrivate = false // the text is for others
	p, err := o.projects.Begin(ctx, c, action, project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	if p.Repo == nil {
		return reply, errors.New("there is no git repository here, so there is no change to describe: change to one")
	}
	changes, err := findChanges(p.Repo)
	if err != nil {
		return reply, err
	}
	change, err := o.describe(ctx, p, changes)
	if err != nil {
		return reply, err
	}
	leaks, err := writeup.Leaks(ctx, p.Repo, changes.diff, hashesOf(changes.commits))
	if err != nil {
		return reply, err
	}
	notes := slices.Concat(changes.notes, change.Impact.Diff.Notes)
	return WriteUpReply{Text: write(change), Secrets: leaks, Notes: notes, Scope: p.QuotingScope()}, nil
}

// describe gathers all that a write-up draws on.
func (o *Ops) describe(ctx context.Context, p *project.Project, changes changeSet) (writeup.Change, error) {
	change := writeup.Change{Files: changes.files}
	for _, commit := range changes.commits {
		if speaksForItself(commit) {
			change.Commits = append(change.Commits, commit)
		}
	}

	earlier, err := earlierCommits(ctx, p.Repo, changes.diff.From)
	if err != nil {
		return change, err
	}
	for _, commit := range earlier {
		if speaksForItself(commit) {
			change.History = append(change.History, commit.Subject())
		}
	}

	// Linked repositories are left out, since their names are this machine's business.
	err = o.indexes.View(ctx, p.Place, func(g *index.Graph) (err error) {
		change.Impact, err = code.ImpactOfDiff(ctx, g, nil, changes.diff, changes.files, code.Reach{})
		return err
	})
	if err != nil {
		return change, err
	}

	past, warnings := p.History(ctx)
	change.Impact.ChangedWith = code.Forgotten(past, changes.files)
	change.Impact.Diff.Notes = append(change.Impact.Diff.Notes, warnings...)

	var since store.Time
	if len(earlier) > 0 {
		since = store.At(earlier[len(earlier)-1].Time)
	}
	change.Tasks, err = tasksBehind(p, changes, since)
	if err != nil {
		return change, fmt.Errorf("finding the tasks behind the change: %w", err)
	}
	change.Goal, err = commonGoal(p, change.Tasks)
	if err != nil {
		return change, fmt.Errorf("reading the goal: %w", err)
	}
	change.Decisions, err = decisionsBehind(ctx, p, changes.paths(), since)
	if err != nil {
		return change, fmt.Errorf("finding the decisions behind the change: %w", err)
	}
	return change, nil
}

// earlierCommits reads a commit and those just before it, oldest first.
func earlierCommits(ctx context.Context, repo *git.Repo, last string) ([]git.Commit, error) {
	const enoughToShowAStyle = 100
	if last == "" {
		return nil, nil
	}
	return repo.Messages(ctx, git.Range{Include: []string{last}, Newest: enoughToShowAStyle})
}

// speaksForItself is false of merges, and of commits that are to be folded into others.
func speaksForItself(commit git.Commit) bool {
	kind, _, _ := strings.Cut(commit.Subject(), "! ")
	return len(commit.Parents) < 2 && !slices.Contains([]string{"fixup", "squash", "amend"}, kind)
}

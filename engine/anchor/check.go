package anchor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mesh/engine/git"
	"mesh/engine/guard"
)

// State is how an anchor stands at one commit.
type State struct {
	Path  string // after any renames
	Stale string // why it no longer holds, with the commit that did it; empty while it does
}

const (
	maxRenames = 8
	// maxHistory is how many of a file's commits are searched for the one that took something out.
	maxHistory = 200
)

// Check works out the anchors' states at head. Only a commit since an anchor was set makes it
// stale: a file that is not committed yet, or is on another branch, is merely absent.
func Check(ctx context.Context, repo *git.Repo, head string, anchors []Anchor) ([]State, error) {
	states, names := make([]State, len(anchors)), make([]string, len(anchors))
	for i, a := range anchors {
		states[i].Path, names[i] = a.Path, head+":"+a.Path
	}
	whole := make([]bool, len(anchors))
	err := repo.Contents(ctx, names, func(i int, content []byte) { whole[i] = lost(anchors[i].Cited, content) == "" })
	c := checker{repo, head}
	for i := 0; i < len(anchors) && err == nil; i++ {
		if !whole[i] {
			states[i], err = c.investigate(ctx, anchors[i])
		}
	}
	return states, err
}

// lost is the first citation that content lacks. Of content that was not read, nothing is known to be lost.
func lost(cited []string, content []byte) citation {
	for _, c := range cited {
		if content != nil && !citation(c).holds(content) {
			return citation(c)
		}
	}
	return ""
}

type checker struct {
	repo *git.Repo
	head string
}

func (c checker) read(ctx context.Context, commit, path string) (content []byte, present bool, err error) {
	err = c.repo.Contents(ctx, []string{commit + ":" + path}, func(_ int, data []byte) { content, present = data, true })
	return content, present, err
}

func (c checker) investigate(ctx context.Context, a Anchor) (State, error) {
	since := git.Range{Include: []string{c.head}, Newest: maxHistory}
	base, known, err := git.Commit{}, false, error(nil)
	if a.Base != "" {
		if base, known, err = c.repo.Find(ctx, a.Base); known {
			since.Exclude = []string{a.Base}
		} else {
			since.Since = a.At.Truncate(time.Second)
		}
	}
	state := State{Path: a.Path}
	for range maxRenames {
		content, present, readErr := c.read(ctx, c.head, state.Path)
		if err != nil || readErr != nil {
			return state, cmp.Or(err, readErr)
		}
		if present && lost(a.Cited, content) == "" {
			return state, nil
		}
		var history []git.Commit
		if history, err = c.repo.History(ctx, since, state.Path, present); present {
			state.Stale, readErr = c.blame(ctx, history, state.Path, a.Cited, content)
			err = cmp.Or(err, readErr)
			break
		}
		// A merge lists no files, so it is known to have deleted one only by the file's absence.
		if len(history) == 0 || len(history[0].Files) > 0 && history[0].Files[0].Status != 'D' {
			break
		}
		renamed, _ := c.repo.RenamedTo(ctx, history[0].SHA, state.Path) // a partial clone cannot tell
		if renamed == "" && exists(c.repo.Root, state.Path) {
			return state, err // git only stopped tracking it
		}
		if renamed == "" {
			state.Stale = fmt.Sprintf("%s was deleted in %s", state.Path, describe(history[0]))
			break
		}
		state.Path = renamed
	}
	if err == nil && state.Stale == "" && known {
		state.Stale, err = c.blameAmend(ctx, a, base, state.Path)
	}
	return state, err
}

// blame finds the latest commit that took a citation out of the file.
func (c checker) blame(ctx context.Context, history []git.Commit, path string, cited []string, now []byte) (string, error) {
	missing := slices.DeleteFunc(slices.Clone(cited), func(text string) bool { return citation(text).holds(now) })
	var names []string
	before := path
	for _, commit := range history {
		if len(commit.Files) > 0 {
			before = cmp.Or(commit.Files[0].From, commit.Files[0].Path)
		}
		names = append(names, commit.SHA+"^:"+before)
	}
	var reason string
	err := c.repo.Contents(ctx, names, func(i int, content []byte) {
		for _, text := range missing {
			if reason == "" && citation(text).holds(content) {
				reason = fmt.Sprintf("%s was taken out of %s in %s", citation(text), path, describe(history[i]))
			}
		}
	})
	return reason, err
}

// blameAmend covers the case in which no commit shows the loss, because the very commit that had it was amended.
func (c checker) blameAmend(ctx context.Context, a Anchor, base git.Commit, path string) (string, error) {
	then, present, err := c.read(ctx, base.SHA, a.Path)
	if err != nil || !present || lost(a.Cited, then) != "" {
		return "", err
	}
	if reached, err := c.repo.Reaches(ctx, base.SHA); err != nil || reached {
		return "", err
	}
	later, err := c.repo.Log(ctx, git.Range{Include: []string{c.head}, Exclude: []string{base.SHA}, Newest: maxHistory})
	i := slices.IndexFunc(later, func(commit git.Commit) bool {
		return slices.Equal(commit.Parents, base.Parents) && commit.AuthorTime == base.AuthorTime && commit.AuthorEmail == base.AuthorEmail
	})
	if i < 0 {
		return "", err
	}
	now, present, err := c.read(ctx, c.head, path)
	if present {
		return fmt.Sprintf("%s was taken out of %s in %s", lost(a.Cited, now), path, describe(later[i])), err
	}
	return fmt.Sprintf("%s was deleted in %s", path, describe(later[i])), err
}

// describe quotes the subject only if it is fit to stand beside a memory.
func describe(commit git.Commit) string {
	subject := guard.Bounded(commit.Subject(), 300)
	if subject.GivesOrders() {
		return commit.SHA[:7]
	}
	return fmt.Sprintf("%s (%.72s)", commit.SHA[:7], subject)
}

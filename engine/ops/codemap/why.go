package codemap

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mesh/engine/caller"
	"mesh/engine/code/history"
	"mesh/engine/git"
	"mesh/engine/memory"
	"mesh/engine/project"
	"mesh/engine/task"
)

// searchedCommits is how far back in a file's history its tasks are looked for.
const searchedCommits = 500

// WhyReply is what lies behind a file or folder. Its lists are newest first.
type WhyReply struct {
	Path      string           `json:"path"`
	Decisions []memory.Memory  `json:"decisions"`
	Memories  []memory.Memory  `json:"memories"`
	Tasks     []task.Item      `json:"tasks"`
	Commits   []task.Commit    `json:"commits"`
	History   []history.Commit `json:"history,omitempty"` // those that explain most, as a lookup gives them
	Warnings  []string         `json:"warnings,omitempty"`
	project.Scope
}

// Why gives the decisions, memories and tasks behind a file or folder, and up to limit of its commits.
func (o *Ops) Why(ctx context.Context, c caller.Caller, name string, limit int) (reply WhyReply, err error) {
	p, err := o.projects.Begin(ctx, c, "why", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	if p.Repo == nil {
		return reply, errors.New("there is no repository here: change to the one that has the file")
	}
	path, inside := git.Relative(p.Root, c.Dir, name)
	if !inside {
		return reply, fmt.Errorf("%.200q is not in this repository", name)
	}
	commits, err := p.Repo.History(ctx, git.Range{Include: []string{"HEAD"}, Newest: searchedCommits}, path, true)
	if err != nil {
		return reply, err
	}
	if p.Repo.IsShallow() { // where it ends, a commit seems to add every file
		commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return len(c.Parents) == 0 })
	}
	paths := append([]string{path}, earlierNames(commits)...)

	about, err := p.Memories.About(p.Caller, paths)
	if err != nil {
		return reply, err
	}
	p.ExplainEach(ctx, about)
	citesPath := func(evidence []string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return task.Cites(evidence, path) })
	}
	tasks, err := p.Tasks.LinkedTo(p.Caller, hashesOf(commits), citesPath)
	if err != nil {
		return reply, err
	}

	past, warnings := p.History(ctx)
	explaining, err := past.Explain(ctx, history.Part{Path: path})
	if err != nil {
		return reply, err
	}

	dateAsListed(explaining, commits)

	shown := max(0, min(len(commits), limit))
	reply = WhyReply{
		Path:      path,
		Decisions: []memory.Memory{},
		Memories:  []memory.Memory{},
		Tasks:     tasks,
		Commits:   task.Describe(commits[:shown]),
		History:   explaining,
		Warnings:  warnings,
		Scope:     p.QuotingScope(),
	}
	for _, m := range about {
		if m.Type == memory.Decision {
			reply.Decisions = append(reply.Decisions, m)
		} else {
			reply.Memories = append(reply.Memories, m)
		}
	}
	return reply, nil
}

// dateAsListed gives a commit one date in a reply. The history has the day it was written, and the list the day it was committed.
func dateAsListed(explaining []history.Commit, listed []git.Commit) {
	for i, c := range explaining {
		at := slices.IndexFunc(listed, func(l git.Commit) bool { return strings.HasPrefix(l.SHA, c.SHA) })
		if at >= 0 {
			explaining[i].Date = listed[at].Time.Local().Format(time.DateOnly)
		}
	}
}

// earlierNames lists what a file was called before the renames in its history.
func earlierNames(commits []git.Commit) []string {
	var names []string
	for _, commit := range commits {
		if len(commit.Files) == 1 && commit.Files[0].From != "" {
			names = append(names, commit.Files[0].From)
		}
	}
	return names
}

func hashesOf(commits []git.Commit) []string {
	hashes := []string{}
	for _, commit := range commits {
		hashes = append(hashes, commit.SHA)
	}
	return hashes
}

// Package changelog tells what was finished, decided and committed since a time.
package changelog

import (
	"context"
	"fmt"

	"mesh/engine/caller"
	"mesh/engine/choice"
	"mesh/engine/concurrent"
	"mesh/engine/git"
	"mesh/engine/internal/store"
	"mesh/engine/memory"
	"mesh/engine/task"
	"mesh/engine/when"
)

// Format is how a changelog is given.
type Format string

const (
	Markdown Format = "markdown"
	JSON     Format = "json"
)

// Choices lists the formats.
func (Format) Choices() []Format { return []Format{Markdown, JSON} }

// Request asks for a changelog.
type Request struct {
	Since  string `json:"since" doc:"24h, 7d (default), a date or time, or a git tag"`
	Until  string `json:"until"`
	Format Format `json:"format"`
	All    bool   `json:"all" doc:"Markdown lists every decision, as JSON does, and not only the latest 1,000"`
}

// Log is a changelog: as Markdown, or else as its parts.
type Log struct {
	Changelog      string          `json:"changelog,omitempty"`
	CompletedItems []task.Item     `json:"completed_items,omitzero"`
	ReopenedItems  []task.Item     `json:"reopened_items,omitempty"` // finished in the period, and now open or cancelled
	Decisions      []memory.Memory `json:"decisions,omitzero"`
	Commits        []task.Commit   `json:"commits,omitzero"` // those that no completed item accounts for
}

// Build makes the changelog. repo may be nil.
func Build(
	ctx context.Context, c caller.Caller, request Request, tasks *task.Ledger, memories *memory.Store, repo *git.Repo,
) (Log, error) {
	if err := choice.Pick("format", &request.Format, Markdown); err != nil {
		return Log{}, err
	}
	since, err := periodOf(ctx, request, repo, tasks)
	if err != nil {
		return Log{}, err
	}
	limit := memory.MaxPrinted
	if request.All || request.Format == JSON {
		limit = memory.Unlimited
	}

	var log Log
	var decisions memory.Listed
	var reads concurrent.Group
	reads.Go(func() error { return log.readWork(ctx, c, since, tasks, repo) })
	reads.Go(func() (err error) {
		decisions, err = memories.Latest(c, since.decisions(), limit)
		if err != nil {
			return fmt.Errorf("listing the decisions: %w", err)
		}
		return nil
	})
	if err := reads.Wait(); err != nil {
		return Log{}, err
	}
	log.Decisions = decisions.Memories

	if request.Format == JSON {
		return log, nil
	}
	goals, err := tasks.Parents(c, log.CompletedItems)
	if err != nil {
		return Log{}, fmt.Errorf("reading the goals: %w", err)
	}
	return Log{Changelog: render(log, since, goals, decisions.Total)}, nil
}

// readWork fills in the period's items and commits.
func (log *Log) readWork(ctx context.Context, c caller.Caller, since period, tasks *task.Ledger, repo *git.Repo) error {
	items, err := tasks.Finished(c, store.At(since.earliest))
	if err != nil {
		return err
	}
	commits, err := tasks.Commits(c, since.earliestCommit())
	if err != nil {
		return fmt.Errorf("listing the commits: %w", err)
	}
	log.CompletedItems, log.Commits, err = since.narrow(ctx, repo, items, commits)
	if err != nil {
		return err
	}
	log.ReopenedItems, err = tasks.NoLongerFinished(c, when.Period{Start: since.start, End: since.end})
	return err
}

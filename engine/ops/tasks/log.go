package tasks

import (
	"context"

	"mesh/engine/caller"
	"mesh/engine/changelog"
	"mesh/engine/concurrent"
	"mesh/engine/project"
)

// LogReply is the changelog.
type LogReply struct {
	changelog.Log
	project.Scope
}

// Log makes the changelog: finished work, decisions and commits.
func (o *Ops) Log(ctx context.Context, c caller.Caller, request changelog.Request) (reply LogReply, err error) {
	p, err := o.projects.Begin(ctx, c, "log", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	log, err := changelog.Build(ctx, p.Caller, request, p.Tasks, p.Memories, p.Repo)
	if err != nil {
		return reply, err
	}
	return LogReply{log, p.QuotingScope()}, nil
}

// StatsReply is the finished tasks by week.
type StatsReply struct {
	changelog.Stats
	project.Scope
}

// Stats counts the finished tasks by week, with their lead times.
func (o *Ops) Stats(ctx context.Context, c caller.Caller, request changelog.Request) (reply StatsReply, err error) {
	p, err := o.projects.Begin(ctx, c, "log", project.Reads)
	if err != nil {
		return reply, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	stats, err := changelog.BuildStats(ctx, p.Caller, request, p.Tasks, p.Repo)
	if err != nil {
		return reply, err
	}
	return StatsReply{stats, p.QuotingScope()}, nil
}

// LogPage is a page of the changelog, and the latest tags that one could ask for the changes since.
type LogPage struct {
	changelog.Timeline
	Tags []string
}

// LogPage is Log in order of time, a page at a time.
func (o *Ops) LogPage(ctx context.Context, c caller.Caller, part changelog.Part) (page LogPage, err error) {
	p, err := o.projects.Begin(ctx, c, "log", project.Reads)
	if err != nil {
		return page, err
	}
	defer p.End(&err)
	p.Refresh(ctx)

	// Git takes a while to start, so the tags are listed alongside.
	var work concurrent.Group
	work.Go(func() (err error) {
		page.Timeline, err = changelog.BuildTimeline(ctx, p.Caller, part, p.Tasks, p.Memories, p.Repo)
		return err
	})
	if p.Repo != nil {
		work.Go(func() (err error) {
			const offeredTags = 30
			page.Tags, err = p.Repo.Tags(ctx, offeredTags)
			return err
		})
	}
	err = work.Wait()
	return page, err
}

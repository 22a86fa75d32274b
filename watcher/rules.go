package watcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"mesh/engine/guard"
	"mesh/engine/project"
)

// rulesCheck is what the sidecar remembers of its last check of a work tree's rules files.
type rulesCheck struct {
	refs   string // the stamp of the branches
	head   string
	files  []string
	saved  string // the stamp of those files
	logged []string
}

// checkRules reports the statements in rules files that the code has made stale. It never edits them.
func (j *jobs) checkRules(ctx context.Context, places []project.Place) error {
	var failures []error
	for _, place := range places {
		if place.Repo != nil {
			failures = append(failures, j.checkRulesIn(ctx, place))
		}
	}
	return errors.Join(failures...)
}

// checkRulesIn looks again only when HEAD has moved or a rules file was saved. Until then it starts no git.
func (j *jobs) checkRulesIn(ctx context.Context, place project.Place) error {
	last := j.rules[place.Root]
	next := last
	next.refs = place.Repo.Stamp()
	next.saved = savedStamp(place.Root, last.files)
	if next.refs == last.refs && next.saved == last.saved {
		return nil
	}
	var err error
	if next.head, err = place.Repo.Head(ctx); err != nil {
		return err
	}
	j.rules[place.Root] = next // so a check that fails is not repeated on every pass
	if next.head == last.head && next.saved == last.saved {
		return nil
	}

	report, err := j.engine.Projects.Places.CheckRules(ctx, place, "")
	if err != nil {
		return err
	}
	if !slices.Equal(report.Files, last.files) {
		next.files = report.Files
		next.saved = savedStamp(place.Root, report.Files)
	}
	next.logged = nil
	for _, f := range project.Lasting(report.Findings) {
		line := guard.OneLine(guard.Quoted(fmt.Sprintf("%s:%d is stale: %s", f.File, f.Line, f.Explanation()), guard.MaxText))
		if !slices.Contains(last.logged, line) {
			j.log.Print(line)
		}
		next.logged = append(next.logged, line)
	}
	j.rules[place.Root] = next
	return nil
}

func savedStamp(root string, files []string) (stamp string) {
	for _, name := range files {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil {
			stamp += fmt.Sprintln(name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

package project

import (
	"fmt"
	"slices"
	"strings"

	"mesh/engine/registry"
)

// Hooks and the sidecar have nobody to tell of a failure, so they note it in the registry for the brief and `mesh status`.

// HookSubject is the name under which a hook's health is kept.
func HookSubject(source, event string) string {
	return "hook " + source + " " + event
}

// TeamJob is the name under which the problems of team sync are reported.
const TeamJob = "team"

const driftJob = "drift"

// DriftJob is the name under which this work tree's drifted files are reported.
func (p Place) DriftJob() string { return p.ownJob(driftJob) }

// ownJob keeps what a job finds in this work tree apart from what it finds in the clone's others.
func (p Place) ownJob(job string) string {
	if p.Repo == nil {
		return job
	}
	return job + p.Repo.WorktreeID()
}

// Health lists the last word from a place's hooks and sidecar. It leaves out what was found in other work trees.
func (ps *Places) Health(place Place) ([]registry.Health, error) {
	if place.Clone.ID == "" {
		return nil, nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return nil, err
	}
	health, err := reg.Health(place.Clone.ID)
	if err != nil {
		return nil, fmt.Errorf("reading the health of the hooks: %w", err)
	}
	isOtherWorktree := func(h registry.Health) bool {
		return slices.ContainsFunc([]string{driftJob, rulesJob}, func(job string) bool {
			return strings.HasPrefix(h.Subject, job) && !strings.HasPrefix(h.Subject, place.ownJob(job)+" ")
		})
	}
	return slices.DeleteFunc(health, isOtherWorktree), nil
}

// ReportProblems replaces what one job has found wrong at a place.
func (ps *Places) ReportProblems(place Place, job string, problems map[string]string) error {
	if place.Clone.ID == "" || ps.settings.ReadOnly {
		return nil
	}
	reg, err := ps.Registry()
	if err != nil {
		return err
	}
	return reg.ReplaceProblems(place.Clone.ID, job+" ", problems)
}

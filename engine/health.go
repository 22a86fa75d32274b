package engine

import (
	"slices"
	"strings"

	"mesh/engine/registry"
)

// HookSubject is the name under which a hook's health is kept.
func HookSubject(source, event string) string { return "hook " + source + " " + event }

const driftJob = "drift"

// DriftJob is the name under which this work tree's drifted files are reported.
func (p Place) DriftJob() string {
	if p.Repo == nil {
		return driftJob
	}
	return driftJob + p.Repo.WorktreeID()
}

// Health lists the last word from a place's hooks and sidecar, but not of other work trees' files.
func (e *Engine) Health(place Place) ([]registry.Health, error) {
	if place.Clone.ID == "" {
		return nil, nil
	}
	reg, err := e.Registry()
	if err != nil {
		return nil, err
	}
	health, err := reg.Health(place.Clone.ID)
	return slices.DeleteFunc(health, func(h registry.Health) bool {
		return strings.HasPrefix(h.Subject, driftJob) && !strings.HasPrefix(h.Subject, place.DriftJob()+" ")
	}), err
}

// ReportProblems replaces what one job has found wrong at a place.
func (e *Engine) ReportProblems(place Place, job string, problems map[string]string) error {
	if place.Clone.ID == "" || e.Settings.ReadOnly {
		return nil
	}
	reg, err := e.Registry()
	if err != nil {
		return err
	}
	return reg.ReplaceProblems(place.Clone.ID, job+" ", problems)
}

package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mesh/engine/config"
	"mesh/engine/registry"
	"mesh/installer/internal/disk"
)

// Mode says how far Reconcile goes.
type Mode int

// The modes.
const (
	Check Mode = iota // report only, and write nothing
	Auto              // the sidecar: repair what is surely an accident
	Force             // a person asked: also clean, deleted, hidden and contested files
)

// Finding is one file that has drifted.
type Finding struct {
	Path     string `json:"path"`
	Kind     Kind   `json:"kind"`
	Repaired bool   `json:"repaired"`
	Retry    bool   `json:"retry,omitempty"`  // it is still being written: reconcile again after QuietPeriod
	Message  string `json:"message"`          // one line that names the file, and the command that mends it
	Advice   string `json:"advice,omitempty"` // what to add where, if Mesh may not; too long for the brief
	Backup   string `json:"backup,omitempty"` // the file as it was before the repair
}

// QuietPeriod is how long a file must be unchanged before the sidecar repairs it.
const QuietPeriod = 300 * time.Millisecond

// Someone who undoes this many repairs within the period means it.
const (
	maxRepairs   = 3
	repairPeriod = 10 * time.Minute
)

const mendByHand = "mend that and run `mesh reconcile`"

// drift is a piece that is not as it should be.
type drift struct {
	change
	name   string // of the file
	what   string // what is wrong
	byHand string // if set, Mesh cannot repair it, and this says who can
	advice string

	needsForce bool // only a person's `mesh reconcile` repairs it
	changing   bool // the file may still be being written
}

type reconciler struct {
	Site
	project  config.Project
	mode     Mode
	manifest []registry.Install // the clone's and the user's
	firstErr error
}

// Reconcile finds the rules blocks and hooks of one work tree that have drifted, and repairs
// those that mode allows. Where nothing was installed, it examines the files that hold a block.
// An error with one file does not stop the others, so it may return both findings and the first error.
func Reconcile(ctx context.Context, site Site, project config.Project, mode Mode) ([]Finding, error) {
	r, err := newReconciler(site, project, mode)
	if err != nil {
		return nil, err
	}
	// All are examined before any is repaired, or one repair would make its neighbours look as if they were changing.
	drifts := slices.Concat(r.rulesDrift(ctx), r.hookDrift(ctx), r.serverDrift())

	findings := []Finding{}
	for _, d := range drifts {
		finding, err := r.repairOrReport(ctx, d)
		r.noteError(err)
		if finding.Message == "" {
			continue
		}
		finding.Path = d.name
		finding.Kind = d.kind
		finding.Message = d.name + ": " + finding.Message
		findings = append(findings, finding)
	}
	return findings, r.firstErr
}

func newReconciler(site Site, project config.Project, mode Mode) (*reconciler, error) {
	manifest, err := site.manifest()
	if err != nil {
		return nil, err
	}
	manifest = slices.DeleteFunc(manifest, func(line registry.Install) bool { return !site.owns(line) })

	// Only `mesh init` starts a clone's manifest, and only that lets the sidecar write.
	isFromInit := func(line registry.Install) bool {
		return line.Clone != "" && Kind(line.Kind) != Agent && Kind(line.Kind) != Team
	}
	if !slices.ContainsFunc(manifest, isFromInit) {
		manifest = nil
		site.Registry = nil
		if mode == Auto {
			mode = Check
		}
	}
	return &reconciler{Site: site, project: project, mode: mode, manifest: manifest}, nil
}

// noteError keeps an error for the end, so that the other files are still repaired.
func (r *reconciler) noteError(err error) {
	if r.firstErr == nil {
		r.firstErr = err
	}
}

// isChanging reports whether the sidecar should wait before it judges a file.
func (r *reconciler) isChanging(file disk.File) bool {
	return r.mode == Auto && file.Path != "" && file.ChangedWithin(QuietPeriod)
}

// recordHealthy notes that a file is as it should be, so that repairs which had stopped may resume.
func (r *reconciler) recordHealthy(file disk.File) error {
	if r.mode == Check || !r.recording() {
		return nil
	}
	if r.mode == Force {
		if err := r.Registry.ForgetRepairs(file.Path); err != nil {
			return err
		}
	}
	return r.Registry.SetContested(file.Path, false)
}

func (d drift) releaseHint() string {
	alias := d.alias
	if strings.HasPrefix(alias, "~") {
		alias = "'" + alias + "'"
	}
	return "`mesh reconcile --release " + alias + "` to keep it so"
}

func busyFinding() Finding {
	return Finding{Retry: true, Message: disk.ErrBusy.Error() + "; run `mesh reconcile` when that is done"}
}

// repairOrReport repairs one drift, or says why not. The finding has no message if there was nothing to do.
func (r *reconciler) repairOrReport(ctx context.Context, d drift) (finding Finding, err error) {
	mayRepair := r.mode == Force || r.mode == Auto && !d.needsForce && r.project.Rules.Drift != config.DriftWarn
	switch {
	case d.changing:
		return busyFinding(), nil
	case d.byHand != "":
		return Finding{Advice: d.advice, Message: fmt.Sprintf("%s; %s, or run %s", d.what, d.byHand, d.releaseHint())}, nil
	case !mayRepair:
		return Finding{Message: fmt.Sprintf("%s; run `mesh reconcile` to mend it, or %s", d.what, d.releaseHint())}, nil
	}
	err = r.locked(ctx, func() (err error) {
		finding, err = r.repair(ctx, d)
		return err
	})
	return finding, err
}

func (r *reconciler) repair(ctx context.Context, d drift) (Finding, error) {
	if d.isRepaired() { // by another process, while this one waited for the lock
		return Finding{}, nil
	}
	contested, err := r.isContested(d.file)
	if err != nil || contested {
		const stopped = "%s, after %d repairs in ten minutes, so Mesh has stopped; run `mesh reconcile` to resume, or %s"
		return Finding{Message: fmt.Sprintf(stopped, d.what, maxRepairs, d.releaseHint())}, err
	}

	backup, err := r.write(d.change, d.piece)
	if errors.Is(err, disk.ErrBusy) {
		return busyFinding(), nil
	}
	if err != nil {
		return Finding{Message: fmt.Sprintf("%s, and the repair failed: %v; %s", d.what, err, mendByHand)}, nil
	}

	finding := Finding{Repaired: true, Backup: backup, Message: d.what + "; mended"}
	if backup != "" {
		finding.Message += ", and kept the old file as " + r.show(backup)
	}
	return finding, r.recordRepair(ctx, d)
}

// isRepaired reports whether the file is now what the repair would make of it.
func (d drift) isRepaired() bool {
	now, err := disk.Read(d.file.Path)
	if err != nil {
		return false
	}
	return !change{piece: d.piece, file: now, data: d.data}.needed()
}

func (r *reconciler) recordRepair(ctx context.Context, d drift) error {
	if r.mode == Auto {
		if err := r.Registry.AddRepair(d.file.Path, repairPeriod); err != nil {
			return err
		}
	}
	if d.kind == Rules {
		return r.recordIntact(ctx, d.file)
	}
	return r.recordHealthy(d.file)
}

// isContested reports whether a file has reached the limit on repairs. That is
// stored, or Mesh and whatever undoes its repairs would start again every ten minutes.
func (r *reconciler) isContested(file disk.File) (bool, error) {
	if r.mode == Force {
		return false, nil
	}
	repairs, err := r.Registry.Repairs(file.Path, repairPeriod)
	if err != nil {
		return false, err
	}
	if repairs >= maxRepairs {
		return true, r.Registry.SetContested(file.Path, true)
	}
	return r.Registry.Contested(file.Path)
}

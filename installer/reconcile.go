package installer

import (
	"bytes"
	"cmp"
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

// drift is a piece that is not as it should be.
type drift struct {
	change
	name   string
	what   string
	byHand string // if set, Mesh cannot repair it, and this says who can
	advice string
	held   bool // only a person's `mesh reconcile` repairs it
	young  bool // it may still be changing
}

type reconciler struct {
	Site
	project  config.Project
	mode     Mode
	manifest []registry.Install // the clone's and the user's
}

// Reconcile finds the rules blocks and hooks of one work tree that have drifted, and repairs
// those that mode allows. Where nothing was installed, it examines the files that hold a block.
func Reconcile(ctx context.Context, site Site, project config.Project, mode Mode) ([]Finding, error) {
	r, err := newReconciler(site, project, mode)
	if err != nil {
		return nil, err
	}
	// All are examined before any is repaired, or one repair would make its neighbours look young.
	rules, rulesErr := r.rulesDrift(ctx)
	hooks, hooksErr := r.hookDrift(ctx)
	findings, errs := []Finding{}, []error{rulesErr, hooksErr}
	for _, d := range slices.Concat(rules, hooks, r.serverDrift()) {
		finding, err := r.settle(ctx, d)
		if errs = append(errs, err); finding.Message != "" {
			finding.Path, finding.Kind, finding.Message = d.name, d.kind, d.name+": "+finding.Message
			findings = append(findings, finding)
		}
	}
	return findings, cmp.Or(errs...)
}

func newReconciler(site Site, project config.Project, mode Mode) (r reconciler, err error) {
	r = reconciler{Site: site, project: project, mode: mode}
	r.manifest, err = site.manifest()
	r.manifest = slices.DeleteFunc(r.manifest, func(line registry.Install) bool { return line.Clone != site.CloneID && line.Clone != "" })
	// Only `mesh init` starts a clone's manifest, and only that lets the sidecar write.
	if !slices.ContainsFunc(r.manifest, func(line registry.Install) bool { return line.Clone != "" && Kind(line.Kind) != Agent }) {
		r.manifest = nil
		r.Registry = nil
		if mode == Auto {
			r.mode = Check
		}
	}
	return r, err
}

// young reports whether the sidecar should wait before it judges a file.
func (r reconciler) young(file disk.File) bool {
	return r.mode == Auto && file.Path != "" && file.ChangedWithin(QuietPeriod)
}

// sound notes that a file is as it should be, which ends any quarrel over it.
func (r reconciler) sound(file disk.File) error {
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

func (d drift) orRelease() string {
	alias := d.alias
	if strings.HasPrefix(alias, "~") {
		alias = "'" + alias + "'"
	}
	return "`mesh reconcile --release " + alias + "` to keep it so"
}

func stillWritten() Finding {
	return Finding{Retry: true, Message: disk.ErrBusy.Error() + "; run `mesh reconcile` when that is done"}
}

// settle repairs one drift, or says why not. A finding without a message is none.
func (r reconciler) settle(ctx context.Context, d drift) (finding Finding, err error) {
	switch {
	case d.young:
		return stillWritten(), nil
	case d.byHand != "":
		return Finding{Advice: d.advice, Message: fmt.Sprintf("%s; %s, or run %s", d.what, d.byHand, d.orRelease())}, nil
	case r.mode == Check || r.mode == Auto && (d.held || r.project.Rules.Drift == config.DriftWarn):
		return Finding{Message: fmt.Sprintf("%s; run `mesh reconcile` to mend it, or %s", d.what, d.orRelease())}, nil
	}
	err = r.locked(ctx, func() (err error) {
		finding, err = r.repair(ctx, d)
		return err
	})
	return finding, err
}

func (r reconciler) repair(ctx context.Context, d drift) (Finding, error) {
	if now, err := disk.Read(d.file.Path); err == nil && bytes.Equal(now.Data, d.data) && !(change{d.piece, now, d.data}).needed() {
		return Finding{}, nil // another process has just done it
	}
	if contested, err := r.contested(d.file); contested || err != nil {
		return Finding{Message: fmt.Sprintf("%s, after %d repairs in ten minutes, so Mesh has stopped; run `mesh reconcile` to resume, or %s",
			d.what, maxRepairs, d.orRelease())}, err
	}
	backup, err := r.write(d.change, d.piece)
	if errors.Is(err, disk.ErrBusy) {
		return stillWritten(), nil
	} else if err != nil {
		return Finding{Message: fmt.Sprintf("%s, and the repair failed: %v; mend that and run `mesh reconcile`", d.what, err)}, nil
	}
	finding := Finding{Repaired: true, Backup: backup, Message: d.what + "; mended"}
	if backup != "" {
		finding.Message += ", and kept the old file as " + r.show(backup)
	}
	if r.mode == Auto {
		err = r.Registry.AddRepair(d.file.Path, repairPeriod)
	}
	if d.kind == Rules {
		err = cmp.Or(err, r.markIntact(ctx, d.file, true))
	}
	return finding, cmp.Or(err, r.sound(d.file))
}

// contested applies the repair limit. Once reached it holds, or the quarrel would resume every ten minutes.
func (r reconciler) contested(file disk.File) (bool, error) {
	if r.mode == Force {
		return false, nil
	}
	repairs, err := r.Registry.Repairs(file.Path, repairPeriod)
	if err == nil && repairs >= maxRepairs {
		return true, r.Registry.SetContested(file.Path, true)
	}
	contested, readErr := r.Registry.Contested(file.Path)
	return contested, cmp.Or(err, readErr)
}

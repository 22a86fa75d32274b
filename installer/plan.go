package installer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Plan is what an install or an uninstall would do.
type Plan struct {
	Hosts   []string `json:"hosts"`
	Steps   []Step   `json:"steps"`
	Notes   []string `json:"notes,omitempty"`   // what is left for the person
	Skipped []string `json:"skipped,omitempty"` // the files that are left alone, each with a note

	files  [][]piece // the pieces that Mesh may write, by file
	undoes bool
}

// Step is the change to one file.
type Step struct {
	Path    string `json:"path"`   // relative to the work tree, or from "~", or absolute
	Action  string `json:"action"` // "create", "edit" or "delete"
	Purpose string `json:"purpose"`
	Diff    string `json:"diff"`

	After []byte `json:"-"`
}

// IsShared reports whether the step writes a file of the work tree, which a commit would share.
func (s Step) IsShared() bool {
	top, _, _ := strings.Cut(filepath.ToSlash(s.Path), "/")
	return s.Action != "delete" && filepath.IsLocal(s.Path) && top != "~" && top != ".git"
}

func (p *Plan) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

// add makes a step for each file that the pieces would change.
func (p *Plan) add(site Site, pieces []piece) error {
	for _, file := range site.byFile(pieces) {
		if err := p.addFile(site, file); err != nil {
			return fmt.Errorf("%w; mend it and run this again (nothing was written)", err)
		}
	}
	return nil
}

// addFile tries out the pieces of one file, each on the result of those before it.
func (p *Plan) addFile(site Site, pieces []piece) error {
	var accepted []piece
	var purposes []string
	var result change
	for _, next := range pieces {
		c, err := site.combine(append(slices.Clone(accepted), next))
		if isRefusal(err) {
			p.skip(site, next, err)
			if next.kind == Rules && !next.undoes { // it holds a block, so it is managed all the same
				p.files = append(p.files, append(accepted, next.untouched()))
			}
			continue
		}
		if err != nil {
			return err
		}

		changesMore := len(accepted) == 0 || !slices.Equal(c.data, result.data)
		if c.needed() && changesMore {
			purposes = append(purposes, next.describe())
		}
		accepted = append(accepted, next)
		result = c
	}

	if len(accepted) > 0 {
		p.files = append(p.files, accepted)
	}
	if len(purposes) > 0 {
		p.Steps = append(p.Steps, newStep(site.name(accepted[0]), result, purposes))
	}
	return nil
}

// skip notes that a piece's file is left alone, and what the person can do.
func (p *Plan) skip(site Site, refused piece, reason error) {
	p.notef("%v; %s", reason, cmp.Or(refused.byHand, "mend that and run this again"))
	if name := site.name(refused); !slices.Contains(p.Skipped, name) {
		p.Skipped = append(p.Skipped, name)
	}
}

// describe words a piece for a step's purpose.
func (p piece) describe() string {
	if p.python && !p.undoes {
		return "removes " + p.purpose
	}
	return p.purpose
}

func newStep(name string, c change, purposes []string) Step {
	action := "create"
	if c.deletes() {
		action = "delete"
	} else if c.file.Exists() {
		action = "edit"
	}
	return Step{Path: name, Action: action, Purpose: strings.Join(purposes, "; "), Diff: diff(name, c), After: c.data}
}

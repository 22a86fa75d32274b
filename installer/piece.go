package installer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"mesh/engine/registry"
	"mesh/installer/internal/disk"
)

// Kind is what Mesh keeps in a file.
type Kind string

// The kinds.
const (
	Settings    Kind = "settings"
	Agent       Kind = "agent" // the [agent] table
	MCP         Kind = "mcp"
	Permission  Kind = "permission"
	Skill       Kind = "skill"
	Rules       Kind = "rules"
	GitHook     Kind = "git-hook"
	SessionHook Kind = "session-hook" // the hooks for all of a session's events
	GuardHook   Kind = "guard-hook"
)

// What a piece's path is relative to. Relative paths hold in every work tree, and after a move.
const (
	inTree = "tree"
	inGit  = "git"
	atUser = "user" // the path is absolute
)

// piece is one thing that Mesh keeps in one file.
type piece struct {
	kind       Kind
	host       string
	base, path string
	alias      string // its name in rules.release, the same on every machine
	purpose    string
	byHand     string // what the person can do where Mesh may not write
	edit       func(disk.File) ([]byte, error)
	// undo takes the piece out of data, but for what the file held before Mesh: was.
	undo func(data, was []byte) ([]byte, error)
	// adopted, if set, reports that undo leaves it because someone has edited it.
	adopted func(data []byte) bool
	// binary, if set, finds the mesh that the file calls now.
	binary func(data []byte) string

	executable bool
	signed     bool   // it is plainly this machine's Mesh that wrote it, with or without a manifest
	python     bool   // it removes something of the Python Mesh's
	vanishes   bool   // a file that it empties is deleted
	folder     string // one that is Mesh's alone, to go with its last file

	undoes bool               // it is an uninstall's,
	lines  []registry.Install // and ends these lines of the manifest
}

// refusal is a reason to leave one file alone and go on with the others.
type refusal string

func (r refusal) Error() string { return string(r) }

func isRefusal(err error) bool { return errors.As(err, new(refusal)) }

func refuse(err error) error {
	if err == nil {
		return nil
	}
	return refusal(err.Error())
}

// change is a piece's edit of the file as it is now.
type change struct {
	piece
	file disk.File
	data []byte
}

func (s Site) examine(p piece) (change, error) {
	file, err := s.read(p)
	if err != nil {
		return change{piece: p, file: file}, err
	}
	return p.change(file)
}

func (p piece) change(file disk.File) (change, error) {
	data, err := p.edit(file)
	c := change{p, file, data}
	if err == nil && c.needed() && file.ReadOnly() {
		err = refusal("it is read-only")
	}
	return c, err
}

func (c change) needed() bool {
	return !bytes.Equal(c.data, c.file.Data) || c.executable && !runnable(c.file.Info)
}

// deletes spares a file with other names, under which Mesh's part would stay.
func (c change) deletes() bool {
	return c.vanishes && len(c.data) == 0 && len(c.file.Data) > 0 && !c.file.HardLinked()
}

func (c change) mode() fs.FileMode {
	switch {
	case c.executable:
		return 0o755
	case c.base == atUser:
		return 0o600
	}
	return 0o644
}

// untouched is the piece with an edit and an undo that change nothing.
func (p piece) untouched() piece {
	p.edit = func(file disk.File) ([]byte, error) { return file.Data, nil }
	p.undo = func(data, _ []byte) ([]byte, error) { return data, nil }
	p.adopted = nil
	return p
}

// merge makes one piece out of those of one file.
func merge(pieces []piece) piece {
	all := pieces[0]
	all.vanishes = slices.ContainsFunc(pieces, func(p piece) bool { return p.vanishes })
	all.edit = func(file disk.File) (data []byte, err error) {
		for _, p := range pieces {
			if file.Data, err = p.edit(file); err != nil {
				return nil, err
			}
		}
		return file.Data, nil
	}
	return all
}

// byFile groups pieces by the file that they lead to, through symbolic or hard links.
func (s Site) byFile(pieces []piece) (files [][]piece) {
	var paths []string
	for _, p := range pieces {
		path := disk.Resolve(s.locate(p))
		i := slices.IndexFunc(paths, func(other string) bool { return disk.Same(path, other) })
		if i < 0 {
			i = len(files)
			paths = append(paths, path)
			files = append(files, nil)
		}
		files[i] = append(files[i], p)
	}
	return files
}

// combine makes one change out of the pieces of one file. Its errors name the file.
func (s Site) combine(pieces []piece) (change, error) {
	all := merge(pieces)
	if _, err := os.Readlink(s.locate(all)); err == nil {
		all.vanishes = false // which would leave the link dangling
	}
	c, err := s.examine(all)
	if isRefusal(err) {
		return c, fmt.Errorf("%s is left alone: %w", s.name(all), err)
	} else if err != nil {
		return c, fmt.Errorf("%s: %w", s.name(all), err)
	}
	return c, nil
}

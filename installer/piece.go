package installer

import (
	"errors"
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
	Team        Kind = "team"  // the [team] table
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

// editFunc gives a file's content with a piece in it.
type editFunc func(file disk.File) ([]byte, error)

// undoFunc takes a piece out of data. It leaves whatever is also in was, the content from before Mesh.
type undoFunc func(data, was []byte) ([]byte, error)

// piece is one thing that Mesh keeps in one file.
type piece struct {
	kind       Kind
	host       string
	base, path string
	alias      string // its name in rules.release, the same on every machine
	purpose    string
	byHand     string // what the person can do where Mesh may not write

	edit editFunc
	undo undoFunc
	// keptAsEdited, if set, reports that undo leaves the piece because someone has edited it.
	keptAsEdited func(data []byte) bool
	// binary, if set, finds the mesh that the file calls now.
	binary func(data []byte) string

	executable    bool
	surelyOurs    bool   // only this machine's Mesh can have written it, so it is undone even without a manifest
	python        bool   // it removes something of the Python Mesh's
	deleteIfEmpty bool   // a file that it empties is deleted
	folder        string // a folder that is Mesh's alone, and goes with its last file

	undoes bool               // it is part of an uninstall
	lines  []registry.Install // the lines of the manifest that the uninstall ends
}

// refusal is a reason to leave one file alone and go on with the others.
type refusal string

func (r refusal) Error() string { return string(r) }

func isRefusal(err error) bool { return errors.As(err, new(refusal)) }

// refuse turns an error, if there is one, into a refusal.
func refuse(err error) error {
	if err == nil {
		return nil
	}
	return refusal(err.Error())
}

// untouched is the piece with an edit and an undo that change nothing.
func (p piece) untouched() piece {
	p.edit = func(file disk.File) ([]byte, error) { return file.Data, nil }
	p.undo = func(data, _ []byte) ([]byte, error) { return data, nil }
	p.keptAsEdited = nil
	return p
}

// merge makes one piece out of those of one file.
func merge(pieces []piece) piece {
	all := pieces[0]
	all.deleteIfEmpty = slices.ContainsFunc(pieces, func(p piece) bool { return p.deleteIfEmpty })
	all.edit = func(file disk.File) ([]byte, error) {
		for _, p := range pieces {
			data, err := p.edit(file)
			if err != nil {
				return nil, err
			}
			file.Data = data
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

package installer

import (
	"bytes"
	"cmp"
	"strings"

	"mesh/engine/registry"
	"mesh/installer/internal/disk"
)

// reverse makes one piece that undoes all those of a file, and says if something of Mesh's will remain there.
func (u uninstaller) reverse(pieces []piece, manifest []registry.Install) (reversal piece, remains bool) {
	reversal = newReversal(pieces)
	now, _ := u.read(reversal) // the plan reports what cannot be read
	before := now
	if backup, known := firstBackup(manifest, pieces); known {
		before, _ = disk.Read(backup) // without a backup, there was nothing
	}
	wasEmptyFile := before.Exists() && len(before.Data) == 0
	reversal.deleteIfEmpty = !wasEmptyFile

	// A piece is undone if it has a line in the manifest, or is surely Mesh's. One of the
	// latter goes even if it was there before the install; otherwise the file ends as it began.
	var undoable, alwaysUndone []piece
	for _, p := range pieces {
		always := p.surelyOurs || u.Force
		if always {
			alwaysUndone = append(alwaysUndone, p)
		}
		if always || len(p.lines) > 0 {
			undoable = append(undoable, p)
		}
	}
	if stripped, err := undoAll(alwaysUndone, before.Data, nil); err == nil {
		before.Data = stripped
	}
	reversal.edit = undoEdit(undoable, before)

	left, purposes := tryUndo(undoable, now.Data, before.Data)
	reversal.purpose = strings.Join(purposes, "; ")
	isKept := reversal.keptAsEdited != nil && reversal.keptAsEdited(left)
	return reversal, isKept || holdsAny(pieces, left)
}

// newReversal starts the piece that undoes those of one file.
func newReversal(pieces []piece) piece {
	reversal := pieces[0]
	reversal.undoes = true
	reversal.executable = false
	reversal.byHand = "mend that and run `mesh uninstall` again"
	reversal.lines = nil
	for _, p := range pieces {
		reversal.lines = append(reversal.lines, p.lines...)
		reversal.folder = cmp.Or(reversal.folder, p.folder)
	}
	return reversal
}

// undoEdit is the edit that takes some pieces out of a file.
func undoEdit(pieces []piece, before disk.File) editFunc {
	return func(file disk.File) ([]byte, error) {
		data, err := undoAll(pieces, file.Data, before.Data)
		if err != nil {
			return nil, refuse(err)
		}
		if !file.Exists() || bytes.Equal(data, file.Data) {
			return data, nil
		}
		// If nobody else has changed the file, even the spacing that an undo cannot guess comes back.
		if replayed, ok := replay(pieces, before); ok && bytes.Equal(replayed, data) {
			return before.Data, nil
		}
		return data, nil
	}
}

// tryUndo returns what undoing some pieces would leave, and the purposes of those that were there.
func tryUndo(pieces []piece, data, was []byte) (left []byte, purposes []string) {
	for _, p := range pieces {
		undone, err := p.undo(data, was)
		if err == nil && !bytes.Equal(undone, data) {
			data = undone
			purposes = append(purposes, p.purpose)
		}
	}
	return data, purposes
}

// holdsAny reports whether a forced uninstall would find one of the pieces in data.
func holdsAny(pieces []piece, data []byte) bool {
	undone, err := undoAll(pieces, data, nil)
	return err == nil && !bytes.Equal(undone, data)
}

func undoAll(pieces []piece, data, was []byte) ([]byte, error) {
	for _, p := range pieces {
		undone, err := p.undo(data, was)
		if err != nil {
			return nil, err
		}
		data = undone
	}
	return data, nil
}

// replay is what installing and at once uninstalling would make of a file.
func replay(pieces []piece, before disk.File) ([]byte, bool) {
	file := before
	for _, p := range pieces {
		if len(p.lines) == 0 {
			continue
		}
		if data, err := p.edit(file); err == nil {
			file.Data = data
		}
	}
	data, err := undoAll(pieces, file.Data, before.Data)
	return data, err == nil
}

package installer

import (
	"bytes"
	"fmt"
	"io/fs"

	"mesh/installer/internal/disk"
)

// change is a piece's edit of the file as it is now.
type change struct {
	piece
	file disk.File
	data []byte
}

// examine reads a piece's file, and works out the change.
func (s Site) examine(p piece) (change, error) {
	file, err := s.read(p)
	if err != nil {
		return change{piece: p, file: file}, err
	}
	return p.change(file)
}

// combine makes one change out of the pieces of one file. Its errors name the file.
func (s Site) combine(pieces []piece) (change, error) {
	all := merge(pieces)
	if isLink(s.locate(all)) {
		all.deleteIfEmpty = false // or the link would dangle
	}
	c, err := s.examine(all)
	if isRefusal(err) {
		return c, fmt.Errorf("%s is left alone: %w", s.name(all), err)
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", s.name(all), err)
	}
	return c, nil
}

// change applies the piece's edit to a file's content. With an error, it still has the piece and the file.
func (p piece) change(file disk.File) (change, error) {
	data, err := p.edit(file)
	c := change{piece: p, file: file, data: data}
	if err != nil {
		return c, err
	}
	if c.needed() && file.ReadOnly() {
		return c, refusal("it is read-only")
	}
	return c, nil
}

func (c change) needed() bool {
	return !bytes.Equal(c.data, c.file.Data) || c.executable && !runnable(c.file.Info)
}

// deletes reports whether the file is to go. One with hard links is emptied instead, or Mesh's part would stay under its other names.
func (c change) deletes() bool {
	return c.deleteIfEmpty && len(c.data) == 0 && len(c.file.Data) > 0 && !c.file.HardLinked()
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

// Package disk replaces other people's files without losing a byte of them.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mesh/engine/config"
)

// ErrBusy means that a file changed since it was read, or is open for writing. It was left alone.
var ErrBusy = errors.New("another program is writing it")

// File is a file as it was at one moment.
type File struct {
	Path string      // with every link resolved, so that replacing it keeps the links
	Data []byte      // empty if it does not exist
	Info fs.FileInfo // nil if it does not exist
}

const maxLinks = 40

// Resolve follows the links in a path, whose end need not exist.
func Resolve(path string) string { return resolve(path, maxLinks) }

func resolve(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = resolve(dir, links)
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	switch {
	case err != nil || links == 0:
		return path
	case filepath.IsAbs(target):
		return resolve(target, links-1)
	}
	return resolve(filepath.Join(dir, target), links-1)
}

// Read reads the file at a resolved path. A missing file is not an error.
func Read(path string) (File, error) {
	data, err := config.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	}
	if err != nil {
		return File{Path: path}, err
	}
	// After the read, so that a write in between makes the file look young rather than old.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return File{Path: path}, nil
	}
	return File{Path: path, Data: data, Info: info}, err
}

// Same reports whether two resolved paths name one file, which need not exist.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, err := os.Stat(a)
	if err != nil {
		return false
	}
	infoB, err := os.Stat(b)
	return err == nil && os.SameFile(infoA, infoB)
}

// Exists reports whether the file was there.
func (f File) Exists() bool { return f.Info != nil }

// ReadOnly reports whether the file's owner has forbidden writes, which a rename would get around.
func (f File) ReadOnly() bool { return f.Exists() && f.Info.Mode()&0o200 == 0 }

// ChangedWithin reports whether the file was written, or a missing one may have been removed, in the last d.
func (f File) ChangedWithin(d time.Duration) bool {
	info := f.Info
	for dir := f.Path; info == nil && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		info, _ = os.Stat(dir)
	}
	return info != nil && time.Since(info.ModTime()).Abs() < d
}

// MissingFolders lists the folders that writing the file would create.
func (f File) MissingFolders() (missing []string) {
	for dir := filepath.Dir(f.Path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

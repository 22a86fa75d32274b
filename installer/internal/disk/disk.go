// Package disk replaces other people's files without losing a byte of them.
package disk

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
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
	return File{path, data, info}, err
}

// Same reports whether two resolved paths name one file, which need not exist.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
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

// Replace writes data in one step, if the file is still as it was read. It keeps the old mode,
// but makes the file executable if mode is; a new file gets mode. The old content is
// saved in the folder backups, unless that is "".
func (f File) Replace(data []byte, mode fs.FileMode, backups string) (backup string, err error) {
	if f.HardLinked() {
		return f.overwrite(data, mode, backups)
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return "", err
	}
	draft := f.sibling()
	defer os.Remove(draft)
	if err := f.writeLike(draft, data, mode); err != nil {
		return "", err
	}
	if !f.Exists() {
		return "", f.create(draft)
	}
	if backups != "" {
		if backup, err = f.Save(backups); err != nil {
			return "", fmt.Errorf("cannot save a backup: %w", err)
		}
	}
	if err = f.swap(draft, backup); err != nil {
		_ = os.Remove(backup) // nothing was replaced
		return "", err
	}
	return backup, nil
}

// Remove deletes the file, if it is still as it was read, after saving it in the folder backups.
func (f File) Remove(backups string) (backup string, err error) {
	if !f.undisturbed(f.Path) {
		return "", ErrBusy
	}
	if backup, err = f.Save(backups); err != nil {
		return "", fmt.Errorf("cannot save a backup: %w", err)
	}
	return backup, os.Remove(f.Path)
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

func (f File) sibling() string {
	return filepath.Join(filepath.Dir(f.Path), ".mesh-"+rand.Text()[:8]+".tmp")
}

func (f File) writeLike(path string, data []byte, mode fs.FileMode) error {
	if !f.Exists() {
		return write(path, data, mode)
	}
	if err := write(path, data, 0o600); err != nil {
		return err
	}
	copyOwner(f.Info, path)
	return os.Chmod(path, f.Info.Mode().Perm()|mode&0o100)
}

func write(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// create uses a link, which unlike a rename cannot overwrite a file that has just appeared.
func (f File) create(draft string) error {
	switch err := os.Link(draft, f.Path); {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist):
		return ErrBusy
	}
	return os.Rename(draft, f.Path) // a file system without links
}

// Save copies the file, as it was read, into a folder.
func (f File) Save(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, time.Now().UTC().Format("20060102-150405-")+rand.Text()[:6]+"-"+filepath.Base(f.Path))
	return path, write(path, f.Data, 0o600)
}

// swap renames draft over the file. A writer that got to the old file at the last moment gets it back.
func (f File) swap(draft, backup string) error {
	old := f.sibling()
	defer os.Remove(old)
	linked := os.Link(f.Path, old) == nil
	if !f.undisturbed(f.Path) {
		return ErrBusy
	}
	if err := os.Rename(draft, f.Path); err != nil || !linked {
		return err
	}
	if !f.undisturbed(old) {
		return errors.Join(ErrBusy, os.Rename(old, f.Path))
	}
	if backup != "" {
		// Where writers cannot be detected, what one still writes now reaches the backup.
		// On another file system the rename fails, and the copy stays.
		_ = os.Rename(old, backup)
	}
	return nil
}

func (f File) undisturbed(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if hasWriter(file) {
		return false
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(len(f.Data))+1))
	return err == nil && bytes.Equal(data, f.Data)
}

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
)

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
	draft := f.temporaryName()
	defer os.Remove(draft)
	if err := f.writeDraft(draft, data, mode); err != nil {
		return "", err
	}
	if !f.Exists() {
		return "", f.create(draft)
	}
	if backups != "" {
		backup, err = f.Save(backups)
		if err != nil {
			return "", fmt.Errorf("cannot save a backup: %w", err)
		}
	}
	if err := f.swap(draft, backup); err != nil {
		_ = os.Remove(backup) // nothing was replaced
		return "", err
	}
	return backup, nil
}

// Remove deletes the file, if it is still as it was read, after saving it in the folder backups.
func (f File) Remove(backups string) (backup string, err error) {
	if !f.isUnchangedAt(f.Path) {
		return "", ErrBusy
	}
	backup, err = f.Save(backups)
	if err != nil {
		return "", fmt.Errorf("cannot save a backup: %w", err)
	}
	return backup, os.Remove(f.Path)
}

// Save copies the file, as it was read, into a folder.
func (f File) Save(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, time.Now().UTC().Format("20060102-150405-")+rand.Text()[:6]+"-"+filepath.Base(f.Path))
	return path, writeNew(path, f.Data, 0o600)
}

func (f File) temporaryName() string {
	return filepath.Join(filepath.Dir(f.Path), ".mesh-"+rand.Text()[:8]+".tmp")
}

// writeDraft writes the new content beside the file, with its owner and mode.
func (f File) writeDraft(path string, data []byte, mode fs.FileMode) error {
	if !f.Exists() {
		return writeNew(path, data, mode)
	}
	if err := writeNew(path, data, 0o600); err != nil {
		return err
	}
	copyOwner(f.Info, path)
	return os.Chmod(path, f.Info.Mode().Perm()|mode&0o100)
}

// writeNew writes a file that must not exist yet, through to the disk.
func writeNew(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}

// create uses a link, which unlike a rename cannot overwrite a file that has just appeared.
func (f File) create(draft string) error {
	err := os.Link(draft, f.Path)
	if errors.Is(err, fs.ErrExist) {
		return ErrBusy
	}
	if err != nil { // the file system has no links
		return os.Rename(draft, f.Path)
	}
	return nil
}

// swap renames draft over the file. A writer that got to the old file at the last moment gets it back.
func (f File) swap(draft, backup string) error {
	old := f.temporaryName()
	defer os.Remove(old)
	linkErr := os.Link(f.Path, old) // not every file system has links
	if !f.isUnchangedAt(f.Path) {
		return ErrBusy
	}
	if err := os.Rename(draft, f.Path); err != nil || linkErr != nil {
		return err
	}
	if !f.isUnchangedAt(old) {
		return errors.Join(ErrBusy, os.Rename(old, f.Path))
	}
	if backup != "" {
		// Where writers cannot be detected, what one still writes now reaches the backup.
		// On another file system the rename fails, and the copy stays.
		_ = os.Rename(old, backup)
	}
	return nil
}

// isUnchangedAt reports whether path holds the data that was read, and nobody is writing to it.
func (f File) isUnchangedAt(path string) bool {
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

package disk

import (
	"fmt"
	"io/fs"
	"os"
)

// overwrite is Replace for a file with several names, which a rename would part.
// It cannot be done in one step, so the backup is on the disk before the first byte changes.
func (f File) overwrite(data []byte, mode fs.FileMode, backups string) (backup string, err error) {
	if backups != "" {
		backup, err = f.Save(backups)
		if err != nil {
			return "", fmt.Errorf("cannot save a backup: %w", err)
		}
	}
	if !f.isUnchangedAt(f.Path) {
		_ = os.Remove(backup) // nothing was replaced
		return "", ErrBusy
	}
	if err := writeInPlace(f.Path, data); err != nil {
		_ = writeInPlace(f.Path, f.Data) // even a full disk has room for the old content
		return backup, err
	}
	if mode&0o100 == 0 || f.Info.Mode()&0o100 != 0 {
		return backup, nil
	}
	return backup, os.Chmod(f.Path, f.Info.Mode()|0o100)
}

// writeInPlace truncates last, so that no reader finds the file empty.
func writeInPlace(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}

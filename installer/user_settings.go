package installer

import (
	"fmt"
	"os"
	"path/filepath"

	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

// SetSwitch sets a key in the config.toml of a data folder, and keeps the rest of that file as it is.
func SetSwitch(home, key string, on bool) error {
	path := filepath.Join(home, "config.toml")
	if err := writeSwitch(path, key, on); err != nil {
		return fmt.Errorf("%s: %w; set %s = %t there by hand", path, err, key, on)
	}
	return nil
}

func writeSwitch(path, key string, on bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := disk.Read(path)
	if err != nil {
		return err
	}
	doc, err := splice.Parse(path, file.Data)
	if err != nil {
		return err
	}
	if err := doc.Set([]string{key}, on); err != nil {
		return err
	}
	_, err = file.Replace(doc.Bytes(), 0o600, "")
	return err
}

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
	err := os.MkdirAll(home, 0o700)
	var file disk.File
	if err == nil {
		file, err = disk.Read(path)
	}
	var data []byte
	if err == nil {
		data, err = editConfig(path, func(doc *splice.Doc) error { return doc.Set([]string{key}, on) })(file)
	}
	if err == nil {
		_, err = file.Replace(data, 0o600, "")
	}
	if err != nil {
		return fmt.Errorf("%s: %w; set %s = %t there by hand", path, err, key, on)
	}
	return nil
}

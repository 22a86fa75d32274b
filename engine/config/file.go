package config

import (
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most that Mesh reads of a config or rules file.
const MaxFileSize = 32 << 20

// ReadFile reads a config or rules file, refusing what is too large or is not a plain file.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, MaxFileSize>>20)
	}
	return os.ReadFile(path)
}

// ReadText is ReadFile for a file that is only read: it gives UTF-8, whatever a byte order mark says.
func ReadText(path string) ([]byte, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

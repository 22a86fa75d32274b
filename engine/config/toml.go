package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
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
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

type decoded struct {
	meta    toml.MetaData
	unknown []string
}

const maxUnknownKeys = 5

// decodeFile fills target from a TOML file. A missing file leaves it as it is.
func decodeFile(path string, target any) (decoded, error) {
	var file decoded
	data, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	if err != nil {
		return file, err
	}
	name, text := filepath.Base(path), string(data)
	if file.meta, err = toml.Decode(text, target); err != nil {
		return file, fmt.Errorf("%s: %s; mend that line", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	undecoded := file.meta.Undecoded()
	for _, key := range undecoded[:min(len(undecoded), maxUnknownKeys)] {
		nearest := slices.MinFunc(keysOf(reflect.TypeOf(target).Elem(), ""), func(a, b string) int {
			return cmp.Compare(distance(key, a), distance(key, b))
		})
		file.unknown = append(file.unknown,
			fmt.Sprintf("%s: line %d: unknown key %.60q; did you mean %q?", name, lineOf(text, key), key.String(), nearest))
	}
	return file, nil
}

// distance weighs a key's own name most, since a right name in the wrong table is a common slip.
func distance(key toml.Key, known string) int {
	leaf := known[strings.LastIndexByte(known, '.')+1:]
	return 3*levenshtein.ComputeDistance(fmt.Sprintf("%.60s", key[len(key)-1]), leaf) +
		levenshtein.ComputeDistance(fmt.Sprintf("%.60s", key), known)
}

// keysOf lists the dotted keys and tables of a settings struct.
func keysOf(t reflect.Type, prefix string) []string {
	var keys []string
	for field := range t.Fields() {
		name := field.Tag.Get("toml")
		if name == "-" {
			continue
		}
		keys = append(keys, prefix+name)
		if field.Type.Kind() == reflect.Struct {
			keys = append(keys, keysOf(field.Type, prefix+name+".")...)
		}
	}
	return keys
}

// lineOf finds where a key is written. The library tells positions only in errors, so it provokes one.
func lineOf(text string, key toml.Key) int {
	var table map[string]toml.Primitive
	meta, err := toml.Decode(text, &table)
	for _, name := range key[:len(key)-1] {
		inner := table[name]
		table = nil
		err = errors.Join(err, meta.PrimitiveDecode(inner, &table))
	}
	if err != nil {
		return 0
	}
	position, _ := errors.AsType[toml.ParseError](meta.PrimitiveDecode(table[key[len(key)-1]], new(refusal)))
	return position.Position.Line
}

type refusal struct{}

func (*refusal) UnmarshalTOML(any) error { return errors.ErrUnsupported }

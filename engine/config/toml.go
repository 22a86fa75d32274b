package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/agnivade/levenshtein"
)

// decoded is what was learned of a TOML file besides its values.
type decoded struct {
	meta    toml.MetaData
	unknown []string // a complaint about each key that the target lacks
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

	name := filepath.Base(path)
	text := string(data)
	file.meta, err = toml.Decode(text, target)
	if err != nil {
		return file, fmt.Errorf("%s: %s; mend that line", name, strings.TrimPrefix(err.Error(), "toml: "))
	}

	undecoded := file.meta.Undecoded()
	for _, key := range undecoded[:min(len(undecoded), maxUnknownKeys)] {
		nearest := slices.MinFunc(keysOf(reflect.TypeOf(target).Elem(), ""), func(a, b string) int {
			return cmp.Compare(distance(key, a), distance(key, b))
		})
		place := name
		if line := lineOf(text, key); line > 0 { // it is not known inside a list of tables
			place = fmt.Sprintf("%s: line %d", name, line)
		}
		file.unknown = append(file.unknown, fmt.Sprintf("%s: unknown key %.60q; did you mean %q?", place, key.String(), nearest))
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
	if err != nil {
		return 0
	}
	last := len(key) - 1
	for _, name := range key[:last] {
		var inner map[string]toml.Primitive
		if err := meta.PrimitiveDecode(table[name], &inner); err != nil {
			return 0
		}
		table = inner
	}
	provoked := meta.PrimitiveDecode(table[key[last]], new(undecodable))
	parseErr, _ := errors.AsType[toml.ParseError](provoked)
	return parseErr.Position.Line
}

type undecodable struct{}

func (*undecodable) UnmarshalTOML(any) error { return errors.ErrUnsupported }

package installer

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"mesh/installer/host"
	"mesh/installer/internal/disk"
	"mesh/installer/splice"
)

// editConfig makes a piece's edit out of a change to a parsed JSON or TOML file.
func editConfig(name string, alter func(*splice.Doc) error) editFunc {
	return func(file disk.File) ([]byte, error) {
		doc, err := splice.Parse(name, file.Data)
		if err != nil {
			return nil, err
		}
		if err := alter(doc); err != nil {
			return nil, err
		}
		return doc.Bytes(), nil
	}
}

// undoConfig is editConfig for a piece's undo. A file that Mesh began is emptied once nothing is left in it.
func undoConfig(name string, alter func(doc, was *splice.Doc) error) undoFunc {
	return func(data, was []byte) ([]byte, error) {
		doc, err := splice.Parse(name, data)
		if err != nil {
			return nil, err
		}
		old, _ := splice.Parse(name, was) // what does not parse held nothing
		if err := alter(doc, old); err != nil {
			return nil, err
		}
		if len(was) == 0 && doc.Empty() && !bytes.Equal(doc.Bytes(), data) {
			return nil, nil
		}
		return doc.Bytes(), nil
	}
}

// under is the key of a dotted name inside a table.
func under(table []string, dotted string) []string {
	return slices.Concat(table, strings.Split(dotted, "."))
}

func itemsAt(doc *splice.Doc, key []string) []any {
	list, _ := doc.Get(key...).([]any)
	return list
}

// fill adds the settings that are missing in a table, and changes none that is there.
func fill(doc *splice.Doc, table []string, settings []host.Setting) error {
	for _, setting := range settings {
		key := under(table, setting.Key)
		if doc.Get(key...) == nil {
			if err := doc.Set(key, setting.Value); err != nil {
				return err
			}
		}
		items, _ := setting.Value.([]string)
		for _, item := range items {
			if slices.Contains(itemsAt(doc, key), any(item)) {
				continue
			}
			if err := doc.Append(key, item); err != nil {
				return err
			}
		}
	}
	return nil
}

// unfill takes out what fill added.
func unfill(doc, was *splice.Doc, table []string, settings []host.Setting) error {
	for _, setting := range settings {
		key := under(table, setting.Key)
		items, isList := setting.Value.([]string)
		if !isList && was.Get(key...) == nil && doc.Holds(key, setting.Value) {
			if err := drop(doc, was, key); err != nil {
				return err
			}
		}
		for _, item := range items {
			i := slices.Index(itemsAt(doc, key), any(item))
			if i < 0 || slices.Contains(itemsAt(was, key), any(item)) {
				continue
			}
			if err := drop(doc, was, under(key, strconv.Itoa(i))); err != nil {
				return err
			}
		}
	}
	return nil
}

// drop removes a value, and then the tables and lists that were made only to hold it.
func drop(doc, was *splice.Doc, key []string) error {
	if doc.Get(key...) == nil {
		return nil
	}
	if err := doc.Remove(key...); err != nil {
		return err
	}
	for depth := len(key) - 1; depth > 0; depth-- {
		parent := key[:depth]
		if was.Get(parent...) != nil || !isEmpty(doc.Get(parent...)) {
			break
		}
		if err := doc.Remove(parent...); err != nil {
			return err
		}
	}
	return nil
}

// isEmpty takes a table, a list or nil.
func isEmpty(container any) bool { return container == nil || reflect.ValueOf(container).Len() == 0 }

// restore gives a key the value that it had, if it had one.
func restore(doc, was *splice.Doc, key []string) error {
	old := was.Get(key...)
	table, isTable := old.(map[string]any)
	if !isTable && old != nil && !reflect.DeepEqual(old, doc.Get(key...)) {
		return doc.Set(key, old)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) { // a key at a time, since TOML has no one way to write a table
		if err := restore(doc, was, append(slices.Clone(key), name)); err != nil {
			return err
		}
	}
	return nil
}

// revert gives a key the value that it had, or removes it if it had none.
func revert(doc, was *splice.Doc, key []string) error {
	if was.Get(key...) == nil {
		return drop(doc, was, key)
	}
	return restore(doc, was, key)
}

// findString finds the first string, at or below key, that matches.
func findString(doc *splice.Doc, key []string, match func(string) bool) ([]string, string) {
	var names []string
	switch value := doc.Get(key...).(type) {
	case string:
		if match(value) {
			return key, value
		}
	case []any:
		for i := range value {
			names = append(names, strconv.Itoa(i))
		}
	case map[string]any:
		names = slices.Sorted(maps.Keys(value))
	}
	for _, name := range names {
		if found, text := findString(doc, append(slices.Clone(key), name), match); found != nil {
			return found, text
		}
	}
	return nil, ""
}

// Package splice edits JSON, JSONC, TOML and lists in YAML by inserting and removing text, so that comments,
// order, spacing, line endings and a BOM stay. Every edit is checked by parsing the result.
package splice

import (
	"bytes"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// format is a syntax. Its edits are asked for only where the decoded tree allows them.
type format interface {
	decode(text []byte) (map[string]any, error)
	// roundTrip is value as decode would give it.
	roundTrip(value any) (any, error)
	set(text []byte, path []string, value any) ([]byte, error)
	push(text []byte, path []string, item any) ([]byte, error)
	remove(text []byte, path []string) ([]byte, error)
}

// Doc is a config file that is being edited.
type Doc struct {
	format    format
	bom, text []byte
	tree      map[string]any
}

// Parse reads data as TOML or YAML if name says so, and otherwise as JSON with comments. It may be empty.
// With an error it still returns a Doc, which holds no values.
func Parse(name string, data []byte) (*Doc, error) {
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	d := &Doc{format: jsonFormat{}, bom: data[:len(data)-len(text)], text: text}
	switch filepath.Ext(name) {
	case ".toml":
		d.format = tomlFormat{}
	case ".yaml":
		d.format = yamlFormat{}
	}
	var err error
	d.tree, err = d.format.decode(text)
	return d, err
}

// Bytes is the file with the edits so far.
func (d *Doc) Bytes() []byte { return slices.Concat(d.bom, d.text) }

// Get returns the value at path, or nil. A number in path is an index into a list.
func (d *Doc) Get(path ...string) any {
	var node any = d.tree
	for _, name := range path {
		node = child(node, name)
	}
	return node
}

// Holds reports whether the value at path is what Set would put there.
func (d *Doc) Holds(path []string, value any) bool {
	decoded, err := d.format.roundTrip(value)
	return err == nil && reflect.DeepEqual(d.Get(path...), decoded)
}

// Empty reports whether the file holds nothing at all, not even a comment.
func (d *Doc) Empty() bool { return len(bytes.Trim(d.text, "{} \t\r\n")) == 0 }

// Set puts value at path, creating the tables above it.
func (d *Doc) Set(path []string, value any) error {
	decoded, err := d.format.roundTrip(value)
	if err != nil {
		return err
	}
	want, err := d.treeWith(path, decoded)
	if err != nil {
		return err
	}
	text, err := d.format.set(d.text, path, value)
	if err != nil {
		return err
	}
	return d.accept(text, want, path)
}

// Append adds item to the list at path, creating the list if there is none.
func (d *Doc) Append(path []string, item any) error {
	current := d.Get(path...)
	if current == nil {
		return d.Set(path, []any{item})
	}
	list, isList := current.([]any)
	if !isList {
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	}

	decoded, err := d.format.roundTrip(item)
	if err != nil {
		return err
	}
	want, err := d.treeWith(path, append(list, decoded))
	if err != nil {
		return err
	}
	text, err := d.format.push(d.text, path, item)
	if err != nil {
		return err
	}
	return d.accept(text, want, path)
}

// treeWith is a copy of the tree with a value at path.
func (d *Doc) treeWith(path []string, value any) (map[string]any, error) {
	tree, err := d.format.decode(d.text)
	if err != nil {
		return nil, err
	}
	if err := put(tree, path, value); err != nil {
		return nil, err
	}
	return tree, nil
}

// accept keeps a text that something was added to, but only if it decodes to the wanted tree.
func (d *Doc) accept(text []byte, want map[string]any, path []string) error {
	got, err := d.format.decode(text)
	if err != nil || !sameTree(got, want) {
		return fmt.Errorf("cannot add %s without changing something else", strings.Join(path, "."))
	}
	d.text = text
	d.tree = got
	return nil
}

// Remove takes out the value at path, if there is one, with the spacing that Set or Append gave it.
func (d *Doc) Remove(path ...string) error {
	if d.Get(path...) == nil {
		return nil
	}
	before, err := d.format.decode(d.text)
	if err != nil {
		return err
	}
	text, err := d.format.remove(d.text, path)
	if err != nil {
		return err
	}

	// TOML loses a table that had no header of its own along with its last key, so empty tables are not compared.
	want := withoutEmptyTables(without(before, path), path)
	got, err := d.format.decode(text)
	if err != nil || !sameTree(withoutEmptyTables(got, path), want) {
		return fmt.Errorf("cannot remove %s without changing something else", strings.Join(path, "."))
	}
	d.text = text
	d.tree, err = d.format.decode(text) // again, since the comparison altered got
	return err
}

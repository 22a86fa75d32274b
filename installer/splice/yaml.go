package splice

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// yamlFormat edits only the lists at the top of a file that have an item to a dash. It writes an item as JSON on one line, which is YAML too.
type yamlFormat struct{}

var errYAMLForm = errors.New("only a list at the top, with a dash before each item, can be edited")

func (yamlFormat) decode(text []byte) (map[string]any, error) {
	tree := map[string]any{}
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	if tree == nil { // the file says null
		return map[string]any{}, nil
	}
	return tree, nil
}

func (yamlFormat) roundTrip(value any) (decoded any, err error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	err = yaml.Unmarshal(text, &decoded)
	return decoded, err
}

// set begins a list, or writes an item anew with one value changed.
func (f yamlFormat) set(text []byte, path []string, value any) ([]byte, error) {
	const itemDepth = 2
	if items, isList := value.([]any); isList && len(path) == 1 && len(items) == 1 {
		return f.push(text, path, items[0])
	}
	if len(path) <= itemDepth {
		return nil, errYAMLForm
	}
	tree, err := f.decode(text)
	if err != nil {
		return nil, err
	}
	if err := put(tree, path, value); err != nil {
		return nil, err
	}
	old, err := findYAML(text, path[:itemDepth])
	if err != nil {
		return nil, err
	}
	line, err := yamlItem(old.indent, child(tree[path[0]], path[1]))
	return replace(text, old.start, old.end, line), err
}

func (f yamlFormat) push(text []byte, path []string, item any) ([]byte, error) {
	if len(path) != 1 {
		return nil, errYAMLForm
	}
	line, err := yamlItem("  ", item)
	if err != nil {
		return nil, err
	}
	key, list := topYAML(text, path[0])
	switch {
	case key == nil:
		return insertLines(text, len(text), path[0]+":\n"+line), nil
	case len(list.Content) == 0:
		start := lineStart(text, key.Line)
		end := lineStart(text, key.Line+1)
		heading := strings.Replace(string(chomp(text[start:end])), " []", "", 1)
		return replace(text, start, end, heading+"\n"+line), nil
	}
	last, err := findYAML(text, []string{path[0], strconv.Itoa(len(list.Content) - 1)})
	if err != nil {
		return nil, err
	}
	return insertLines(text, last.end, last.indent+strings.TrimLeft(line, " ")), nil
}

// remove leaves an empty list as [], since a key with nothing under it is null.
func (yamlFormat) remove(text []byte, path []string) ([]byte, error) {
	old, err := findYAML(text, path)
	if err != nil {
		return nil, err
	}
	rest := replace(text, old.start, old.end, "")
	key, list := topYAML(text, path[0])
	if len(path) == 1 || len(list.Content) > 1 {
		return rest, nil
	}
	start := lineStart(rest, key.Line)
	return insert(rest, start+bytes.IndexByte(rest[start:], ':')+1, " []"), nil
}

func yamlItem(indent string, item any) (string, error) {
	text, err := json.Marshal(item)
	return indent + "- " + string(text) + "\n", err
}

// topYAML finds a key at the top of the file, and its value. Both are nil if it is not there.
func topYAML(text []byte, name string) (key, value *yaml.Node) {
	var file yaml.Node
	if yaml.Unmarshal(text, &file) != nil || len(file.Content) == 0 {
		return nil, nil
	}
	for pair := range slices.Chunk(file.Content[0].Content, 2) {
		if len(pair) == 2 && pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// yamlLines are the whole lines of a key or an item.
type yamlLines struct {
	start, end int
	indent     string
}

// findYAML finds a key at the top of the file, or an item of its list.
func findYAML(text []byte, path []string) (yamlLines, error) {
	key, list := topYAML(text, path[0])
	if key == nil || len(path) > 2 {
		return yamlLines{}, errYAMLForm
	}
	if len(path) == 1 {
		return linesFrom(text, lineStart(text, key.Line)), nil
	}
	i, err := strconv.Atoi(path[1])
	if err != nil || list.Kind != yaml.SequenceNode || list.Style&yaml.FlowStyle != 0 || i >= len(list.Content) {
		return yamlLines{}, errYAMLForm
	}
	// The dash may stand on a line of its own, above the item.
	for line := list.Content[i].Line; line > key.Line; line-- {
		start := lineStart(text, line)
		if bytes.HasPrefix(text[skip(text, start, spaces):], []byte("-")) {
			return linesFrom(text, start), nil
		}
	}
	return yamlLines{}, errYAMLForm
}

// linesFrom takes a line with those after it that are indented further. Blank lines and comments at their end are left out.
func linesFrom(text []byte, start int) yamlLines {
	found := yamlLines{start: start, end: start, indent: string(text[start:skip(text, start, spaces)])}
	offset := start
	for line := range bytes.Lines(text[start:]) {
		isFirst := offset == start
		offset += len(line)
		if isBlank(line) || bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			continue
		}
		if !isFirst && skip(line, 0, spaces) <= len(found.indent) {
			break
		}
		found.end = offset
	}
	return found
}

// lineStart is the offset of a line, counted from 1, or else the end of the text.
func lineStart(text []byte, number int) (offset int) {
	for line := range bytes.Lines(text) {
		number--
		if number == 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

// insertLines first ends the line before, if that is the file's last and is open.
func insertLines(text []byte, at int, lines string) []byte {
	if at > 0 && text[at-1] != '\n' {
		lines = "\n" + lines
	}
	return insert(text, at, lines)
}

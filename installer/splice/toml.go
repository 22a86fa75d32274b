package splice

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// tomlFormat writes strings, numbers, booleans and lists of them, under keys that need no quotes.
type tomlFormat struct{}

func (tomlFormat) decode(text []byte) (map[string]any, error) {
	tree := map[string]any{}
	if err := toml.Unmarshal(text, &tree); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	return tree, nil
}

func (f tomlFormat) roundTrip(value any) (any, error) {
	tree, err := f.decode([]byte("v = " + literal(value)))
	return tree["v"], err
}

// literal is a value in TOML.
func literal(value any) string {
	line, _ := toml.Marshal(map[string]any{"v": value}) // what does not marshal fails in roundTrip
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

func (tomlFormat) set(text []byte, path []string, value any) ([]byte, error) {
	all, err := statements(text)
	if err != nil {
		return nil, err
	}
	assignment := func(depth int) string { return strings.Join(path[depth:], ".") + " = " + literal(value) }

	for _, s := range all {
		leadsToPath := sharedLength(s.key, path) == len(s.key)
		switch {
		case leadsToPath && len(s.key) == len(path):
			return replace(text, s.valueStart, s.end, literal(value)), nil
		case leadsToPath && s.isInlineTable && isBlank(text[s.valueStart+1:s.end-1]):
			return insert(text, s.valueStart+1, " "+assignment(len(s.key))+" "), nil
		}
	}

	relative, found := closestRelative(all, path)
	parent := len(path) - 1
	switch {
	case found && relative.inline:
		return insert(text, relative.end, ", "+assignment(relative.tableDepth)), nil
	case found:
		indent, _ := indentAt(text, relative.start)
		return insert(text, lineEnd(text, relative.end), "\n"+indent+assignment(relative.tableDepth)), nil
	case parent == 0:
		return insert(text, 0, assignment(0)+"\n"), nil
	}
	header := "[" + strings.Join(path[:parent], ".") + "]\n"
	return insert(text, len(text), gapAfter(text)+header+assignment(parent)+"\n"), nil
}

// closestRelative is the statement that a new key goes after. Of those whose table
// can take the key, it is the last one that shares most of its path.
func closestRelative(all []statement, path []string) (relative statement, found bool) {
	mostShared := 0
	for _, s := range all {
		shared := sharedLength(s.key, path)
		if shared < s.tableDepth || shared < mostShared {
			continue
		}
		hasSameParent := shared == len(path)-1
		hasSameDottedStart := shared > s.tableDepth
		if hasSameParent || hasSameDottedStart || s.inline {
			relative = s
			found = true
			mostShared = shared
		}
	}
	return relative, found
}

func (tomlFormat) push(text []byte, path []string, item any) ([]byte, error) {
	all, err := statements(text)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(s statement) bool { return slices.Equal(s.key, path) })
	if i < 0 {
		return text, nil // Append notices that nothing was added
	}
	list := all[i]
	var last span
	if len(list.items) > 0 {
		last = list.items[len(list.items)-1]
	}
	if last.start == last.end {
		return insert(text, list.valueStart+1, literal(item)), nil
	}

	indent, startsLine := indentAt(text, last.start)
	endOfLine := lineEnd(text, last.end)
	if !startsLine || endOfLine >= list.end {
		return insert(text, last.end, ", "+literal(item)), nil
	}
	line := "\n" + indent + literal(item)
	hasTrailingComma := bytes.HasPrefix(bytes.TrimSpace(text[last.end:]), []byte(","))
	if hasTrailingComma {
		return insert(text, endOfLine, line+","), nil
	}
	text = insert(text, endOfLine, line)
	return insert(text, last.end, ","), nil
}

// sharedLength is how many parts two keys have in common at their start.
func sharedLength(a, b []string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// remove goes a statement at a time, from the last, since a table may be spread over many.
func (f tomlFormat) remove(text []byte, path []string) ([]byte, error) {
	all, err := statements(text)
	if err != nil {
		return nil, err
	}
	last := len(path) - 1
	index, err := strconv.Atoi(path[last])
	isIndex := err == nil

	for _, s := range slices.Backward(all) {
		switch {
		case isIndex && index < len(s.items) && slices.Equal(s.key, path[:last]):
			return removeFromList(text, s.items, index), nil
		case sharedLength(s.key, path) < len(path):
			continue
		case s.inline:
			commaBefore := commaAt(text, skipBack(text, s.start, whitespace)-1)
			return f.remove(removeItem(text, s.start, s.end, commaBefore, commaFollowing(text, s.end)), path)
		default:
			return f.remove(removeLines(text, s), path)
		}
	}
	return text, nil
}

func removeFromList(text []byte, items []span, index int) []byte {
	commaBefore := noComma
	if index > 0 {
		commaBefore = commaFollowing(text, items[index-1].end)
	}
	item := items[index]
	return removeItem(text, item.start, item.end, commaBefore, commaFollowing(text, item.end))
}

// commaFollowing finds the comma that follows offset in TOML, past spacing and comments.
func commaFollowing(text []byte, offset int) int {
	offset = skip(text, offset, whitespace)
	for offset < len(text) && text[offset] == '#' {
		offset = skip(text, lineEnd(text, offset), whitespace)
	}
	return commaAt(text, offset)
}

// removeLines takes out a statement's lines, and the blank one above a header.
func removeLines(text []byte, s statement) []byte {
	before := text[:bytes.LastIndexByte(text[:s.start], '\n')+1]
	after := text[lineEnd(text, s.end):]
	switch {
	case len(before) == 0 && s.isHeader:
		return bytes.TrimLeft(after, "\r\n")
	case len(before) == 0:
		return bytes.TrimPrefix(bytes.TrimPrefix(after, []byte("\r")), []byte("\n"))
	case s.isHeader:
		return slices.Concat(chomp(chomp(before)), after)
	}
	return slices.Concat(chomp(before), after)
}

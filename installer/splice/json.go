package splice

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

type jsonFormat struct{}

// withFinalNewline is a copy that hujson may alter, and in which a last-line comment is closed.
func withFinalNewline(text []byte) []byte { return slices.Concat(text, []byte("\n")) }

// hasNoValue reports whether a file is blank or all comments, which editors take for no settings.
func hasNoValue(text []byte) bool {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return false
	}
	value, err := hujson.Parse(slices.Concat(text, []byte("\n{}")))
	return err == nil && value.StartOffset > len(text)
}

func (jsonFormat) decode(text []byte) (map[string]any, error) {
	if hasNoValue(text) {
		return map[string]any{}, nil
	}
	if !json.Valid(text) { // it may have comments or trailing commas
		standard, err := hujson.Standardize(withFinalNewline(text))
		if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
		text = standard
	}
	value, err := decodeJSON(text)
	if err != nil {
		return nil, err
	}
	tree, isObject := value.(map[string]any)
	if !isObject {
		return nil, errors.New("it does not hold a JSON object")
	}
	return tree, nil
}

func decodeJSON(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

func (jsonFormat) roundTrip(value any) (any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return decodeJSON(text)
}

func (jsonFormat) set(text []byte, path []string, value any) ([]byte, error) {
	if isBlank(text) {
		text = insert(text, 0, "{}\n")
	} else if hasNoValue(text) {
		text = insert(text, len(text), gapAfter(text)+"{}\n")
	}
	file, node, missing, err := descend(text, path)
	if err != nil {
		return nil, err
	}
	if _, isObject := node.Value.(*hujson.Object); isObject && len(missing) > 0 {
		return file.add(node, file.render(missing[0], "")+file.colon(), nest(missing[1:], value)), nil
	}
	indent, _ := indentAt(text, node.StartOffset)
	return replace(text, node.StartOffset, node.EndOffset, file.render(nest(missing, value), indent)), nil
}

func (jsonFormat) push(text []byte, path []string, item any) ([]byte, error) {
	file, list, _, err := descend(text, path)
	if err != nil {
		return nil, err
	}
	return file.add(list, "", item), nil
}

// nest wraps a value in an object for each name of a path.
func nest(path []string, value any) any {
	for _, name := range slices.Backward(path) {
		value = map[string]any{name: value}
	}
	return value
}

// jsonFile is a file's text and its style.
type jsonFile struct {
	text []byte
	unit string // one level of indentation; empty in a file of one line
}

// descend follows path as far as it exists, and returns the rest of it.
func descend(text []byte, path []string) (file jsonFile, node *hujson.Value, missing []string, err error) {
	root, err := hujson.Parse(withFinalNewline(text))
	if err != nil {
		return jsonFile{}, nil, nil, err
	}
	file = jsonFile{text: text, unit: indentUnit(text, &root)}
	node = &root
	for i, name := range path {
		next := member(node, name)
		if next == nil {
			return file, node, path[i:], nil
		}
		node = next
	}
	return file, node, nil, nil
}

// indentUnit is one level of the file's indentation, or two spaces if it shows none.
func indentUnit(text []byte, root *hujson.Value) string {
	items := itemsOf(root)
	if len(items) == 0 {
		return "  "
	}
	indent, _ := indentAt(text, items[len(items)-1].start)
	isOneLine := !bytes.Contains(bytes.TrimSpace(text), []byte("\n"))
	if indent == "" && !isOneLine {
		return "  "
	}
	return indent
}

// member is the value of a name in an object, or at an index in a list, or nil.
func member(node *hujson.Value, name string) *hujson.Value {
	switch node := node.Value.(type) {
	case *hujson.Object:
		for _, m := range slices.Backward(node.Members) { // of two with one name, readers take the last
			if m.Name.Value.(hujson.Literal).String() == name {
				return &m.Value
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(name); err == nil {
			return &node.Elements[i]
		}
	}
	return nil
}

// jsonItem is a member of an object, or an element of a list.
type jsonItem struct {
	start int // of its name, if it has one
	value *hujson.Value
}

func itemsOf(node *hujson.Value) (items []jsonItem) {
	switch node := node.Value.(type) {
	case *hujson.Object:
		for i, m := range node.Members {
			items = append(items, jsonItem{start: m.Name.StartOffset, value: &node.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range node.Elements {
			items = append(items, jsonItem{start: element.StartOffset, value: &node.Elements[i]})
		}
	}
	return items
}

// add writes label and value as the last item of an object or list, in the style of the one before it.
func (f jsonFile) add(node *hujson.Value, label string, value any) []byte {
	items := itemsOf(node)
	if len(items) == 0 {
		return f.addFirst(node, label, value)
	}
	last := items[len(items)-1]
	indent, startsLine := indentAt(f.text, last.start)
	if !startsLine {
		comma := strings.Replace(f.colon(), ":", ",", 1)
		return insert(f.text, last.value.EndOffset, comma+label+jsonFile{}.render(value, ""))
	}

	item := "\n" + indent + label + f.render(value, indent)
	afterComments := skipBack(f.text, node.EndOffset-1, whitespace)
	hasTrailingComma := last.value.AfterExtra != nil
	if hasTrailingComma {
		return insert(f.text, afterComments, item+",")
	}
	text := insert(f.text, afterComments, item)
	return insert(text, last.value.EndOffset, ",")
}

// addFirst is add for an empty object or list.
func (f jsonFile) addFirst(node *hujson.Value, label string, value any) []byte {
	if f.unit == "" {
		return insert(f.text, node.StartOffset+1, label+f.render(value, ""))
	}
	outer, _ := indentAt(f.text, node.StartOffset)
	item := "\n" + outer + f.unit + label + f.render(value, outer+f.unit)
	closing := node.EndOffset - 1
	if _, startsLine := indentAt(f.text, closing); !startsLine {
		item += "\n" + outer
	}
	return insert(f.text, skipBack(f.text, closing, whitespace), item)
}

func (f jsonFile) colon() string {
	if f.unit == "" && !bytes.Contains(f.text, []byte(`": `)) {
		return ":"
	}
	return ": "
}

func (f jsonFile) render(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if f.unit != "" {
		encoder.SetIndent(indent, f.unit)
	}
	_ = encoder.Encode(value) // roundTrip has already marshalled it
	return strings.TrimSuffix(out.String(), "\n")
}

func (jsonFormat) remove(text []byte, path []string) ([]byte, error) {
	last := len(path) - 1
	_, parent, _, err := descend(text, path[:last])
	if err != nil {
		return nil, err
	}
	target := member(parent, path[last])

	commaBefore := noComma
	for _, item := range itemsOf(parent) {
		commaAfter := commaAt(text, item.value.EndOffset+len(item.value.AfterExtra))
		if item.value.StartOffset == target.StartOffset {
			return removeItem(text, item.start, target.EndOffset, commaBefore, commaAfter), nil
		}
		commaBefore = commaAfter
	}
	return text, nil // Remove notices that nothing was removed
}

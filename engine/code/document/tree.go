package document

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"gopkg.in/yaml.v3"
)

// tree is a value of YAML or JSON that knows its line. A missing value is an empty tree.
type tree yaml.Node

// parseTree returns what can be read of the text, and whether that is all of it.
func parseTree(text string) (root *tree, whole bool) {
	root = new(tree)

	// JSON has a parser of its own, since the YAML parser refuses some of it, such as an escaped emoji.
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		node, err := newJSONReader(text).value(0)
		root = (*tree)(node)
		if err == nil {
			return root, true
		}
	}

	var document yaml.Node
	err := yaml.Unmarshal([]byte(text), &document)
	if err != nil || len(document.Content) == 0 {
		return root, false
	}
	return (*tree)(document.Content[0]), true
}

// jsonReader reads JSON into the nodes that YAML has.
type jsonReader struct {
	decoder *json.Decoder
	text    string
	offset  int // of the end of the last token
	line    int // of that offset
}

func newJSONReader(text string) *jsonReader {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return &jsonReader{decoder: decoder, text: text, line: 1}
}

// value reads the next value. With an error, it also returns as much as it has read.
func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	const deepest = 200
	token, err := r.decoder.Token()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.currentLine()}
	if err != nil {
		return node, err
	}
	node.Value, _ = token.(string) // numbers and booleans are of no interest
	switch {
	case depth > deepest:
		return node, errors.New("nested too deeply")
	case token == json.Delim('{'):
		node.Kind = yaml.MappingNode
	case token == json.Delim('['):
		node.Kind = yaml.SequenceNode
	default:
		return node, nil
	}

	for r.decoder.More() {
		child, err := r.value(depth + 1)
		node.Content = append(node.Content, child)
		if err != nil {
			return node, err
		}
	}
	_, err = r.decoder.Token() // the closing bracket
	return node, err
}

func (r *jsonReader) currentLine() int {
	offset := int(r.decoder.InputOffset())
	r.line += strings.Count(r.text[r.offset:offset], "\n")
	r.offset = offset
	return r.line
}

// entries yields a mapping's keys and values.
func (t *tree) entries() iter.Seq2[*tree, *tree] {
	return func(yield func(key, value *tree) bool) {
		if t.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(t.Content); i += 2 {
			value := t.Content[i+1]
			if value.Alias != nil { // not followed, or a small file could have a huge outline
				value = new(yaml.Node)
			}
			if !yield((*tree)(t.Content[i]), (*tree)(value)) {
				return
			}
		}
	}
}

// names lists a mapping's keys or a sequence's items.
func (t *tree) names() (names []*tree) {
	for i, node := range t.Content {
		if t.Kind == yaml.SequenceNode || i%2 == 0 {
			names = append(names, (*tree)(node))
		}
	}
	return names
}

// get returns the value of a mapping's key, or an empty tree.
func (t *tree) get(name string) *tree {
	for key, value := range t.entries() {
		if key.Value == name {
			return value
		}
	}
	return new(tree)
}

// exists tells a value that was written from a missing one.
func (t *tree) exists() bool { return t.Line > 0 }

// span gives the lines of a mapping's entry, as far as the start of its last value.
func span(key, value *tree) (first, last int32) {
	for len(value.Content) > 0 {
		value = (*tree)(value.Content[len(value.Content)-1])
	}
	return int32(key.Line), int32(max(key.Line, value.Line))
}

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
	if strings.HasPrefix(strings.TrimSpace(text), "{") { // the YAML parser refuses some JSON, such as an escaped emoji
		in := jsonReader{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
		in.UseNumber()
		node, err := in.value(0)
		if err == nil {
			return (*tree)(node), true
		}
		root = (*tree)(node)
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 {
		return (*tree)(document.Content[0]), true
	}
	if root == nil {
		root = new(tree)
	}
	return root, false
}

type jsonReader struct {
	*json.Decoder
	text         string
	offset, line int
}

func (in *jsonReader) value(depth int) (*yaml.Node, error) {
	const deepest = 200
	token, err := in.Token()
	offset := int(in.InputOffset())
	in.line, in.offset = in.line+strings.Count(in.text[in.offset:offset], "\n"), offset
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: in.line}
	node.Value, _ = token.(string)
	switch {
	case depth > deepest:
		return node, errors.New("nested too deeply")
	case token == json.Delim('{'):
		node.Kind = yaml.MappingNode
	case token == json.Delim('['):
		node.Kind = yaml.SequenceNode
	default:
		return node, err
	}
	for in.More() {
		child, err := in.value(depth + 1)
		if node.Content = append(node.Content, child); err != nil {
			return node, err
		}
	}
	_, err = in.Token()
	return node, err
}

// entries yields a mapping's keys and values.
func (t *tree) entries() iter.Seq2[*tree, *tree] {
	return func(yield func(key, value *tree) bool) {
		for i := 0; t.Kind == yaml.MappingNode && i+1 < len(t.Content); i += 2 {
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

func (t *tree) get(name string) *tree {
	for key, value := range t.entries() {
		if key.Value == name {
			return value
		}
	}
	return new(tree)
}

// span gives the lines of a mapping's entry, as far as the start of its last value.
func span(key, value *tree) (first, last int32) {
	for len(value.Content) > 0 {
		value = (*tree)(value.Content[len(value.Content)-1])
	}
	return int32(key.Line), int32(max(key.Line, value.Line))
}

package splice

import (
	"slices"

	// BurntSushi/toml decodes and encodes, but does not tell where a key or value is. This parser gives
	// their byte ranges, so an edit keeps the user's comments, order and spacing instead of rewriting the file.
	"github.com/pelletier/go-toml/v2/unstable"
)

// span is a range of bytes in a file.
type span struct{ start, end int }

func spanOf(r unstable.Range) span { return span{start: int(r.Offset), end: int(r.Offset + r.Length)} }

// statement is a table's header, or a key with its value.
type statement struct {
	span
	key           []string // from the top of the file
	tableDepth    int      // how much of key its header or inline table has already said
	isHeader      bool     // it is a line such as [table]
	isInlineTable bool     // its value is in braces
	inline        bool     // it is itself inside braces
	valueStart    int
	items         []span // of a list
}

// statements lists those of a file, in order.
func statements(text []byte) ([]statement, error) {
	var all []statement
	var table []string
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = append(all, assignments(text, node, table, false)...)
			continue
		}
		key, end := keyOf(node)
		all = append(all, statement{span: span{end, end}, key: key, tableDepth: len(key), isHeader: node.Kind == unstable.Table})
		table = key
	}
	return all, parser.Error()
}

// keyOf returns the parts of a dotted key, and where it ends.
func keyOf(node *unstable.Node) (key []string, end int) {
	parts := node.Key()
	for parts.Next() {
		key = append(key, string(parts.Node().Data))
		end = spanOf(parts.Node().Raw).end
	}
	return key, end
}

// assignments lists a key and value, and then those inside it.
func assignments(text []byte, node *unstable.Node, table []string, inline bool) []statement {
	key, keyEnd := keyOf(node)
	outer := statement{
		span:          spanOf(node.Raw),
		key:           slices.Concat(table, key),
		tableDepth:    len(table),
		isInlineTable: node.Value().Kind == unstable.InlineTable,
		inline:        inline,
		valueStart:    skip(text, keyEnd, spaces+"="),
	}

	var inner []statement
	children := node.Value().Children()
	for children.Next() {
		item := children.Node()
		if item.Kind == unstable.KeyValue {
			inner = append(inner, assignments(text, item, outer.key, true)...)
		} else {
			outer.items = append(outer.items, spanOf(item.Raw))
		}
	}
	return append([]statement{outer}, inner...)
}

package splice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func child(node any, name string) any {
	switch node := node.(type) {
	case map[string]any:
		return node[name]
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(node) {
			return node[i]
		}
	}
	return nil
}

// put sets a value in a table of the tree, creating the tables above it.
func put(tree map[string]any, path []string, value any) error {
	var node any = tree
	for i, name := range path {
		isLast := i == len(path)-1
		table, isTable := node.(map[string]any)
		switch {
		case isTable && isLast:
			table[name] = value
		case isTable && table[name] == nil:
			table[name] = map[string]any{}
		case !isTable && (isLast || child(node, name) == nil):
			return fmt.Errorf("%s is not a table of settings", strings.Join(path[:i], "."))
		}
		node = child(node, name)
	}
	return nil
}

// sameTree compares trees as they print, because TOML has NaN, which equals nothing.
func sameTree(a, b any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }

// without deletes the value at path, which must be there, and returns the altered node.
func without(node any, path []string) any {
	switch node := node.(type) {
	case map[string]any:
		if len(path) == 1 {
			delete(node, path[0])
		} else {
			node[path[0]] = without(node[path[0]], path[1:])
		}
	case []any:
		i, _ := strconv.Atoi(path[0]) // Get has found it
		if len(path) == 1 {
			return slices.Delete(node, i, i+1)
		}
		node[i] = without(node[i], path[1:])
	}
	return node
}

// withoutEmptyTables deletes the empty tables on the way to path.
func withoutEmptyTables(node any, path []string) any {
	table, isTable := node.(map[string]any)
	if !isTable || len(path) < 2 {
		return node
	}
	inner, isTable := withoutEmptyTables(table[path[0]], path[1:]).(map[string]any)
	if isTable && len(inner) == 0 {
		delete(table, path[0])
	}
	return table
}

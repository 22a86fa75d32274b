package installer

import (
	"context"
	"iter"
	"reflect"

	"mesh/engine/config"
	"mesh/installer/splice"
)

// WriteAgent makes a table the [agent] of the .mesh.toml in a folder of the work tree, which is empty or ends in a slash.
func WriteAgent(ctx context.Context, site Site, folder string, table config.Agent) error {
	return site.installAlone(ctx, agentTable(folder, table))
}

func agentTable(folder string, table config.Agent) piece {
	write := func(doc *splice.Doc) error {
		for key, value := range agentKeys(table) {
			if err := setOrRemove(doc, key, value); err != nil {
				return err
			}
		}
		return nil
	}
	undo := func(doc, was *splice.Doc) error {
		for key := range agentKeys(table) {
			if err := revert(doc, was, key); err != nil {
				return err
			}
		}
		return nil
	}
	return piece{
		kind:    Agent,
		base:    inTree,
		path:    folder + config.ProjectFile,
		purpose: "its name in the agent network",
		edit:    editConfig(config.ProjectFile, write),
		undo:    undoProjectFile(undo),
	}
}

// anyAgentTable is for an uninstall, which replays an edit only for the spacing that it leaves.
func anyAgentTable() piece { return agentTable("", config.Agent{Name: "any"}) }

// agentKeys gives each field of the table, which is a string or a list, under its key in the file.
func agentKeys(table config.Agent) iter.Seq2[[]string, reflect.Value] {
	return func(yield func([]string, reflect.Value) bool) {
		for field, value := range reflect.ValueOf(table).Fields() {
			if !yield([]string{"agent", field.Tag.Get("toml")}, value) {
				return
			}
		}
	}
}

// setOrRemove writes a value, or removes the key for an empty one. What the file says already stays as it is.
func setOrRemove(doc *splice.Doc, key []string, value reflect.Value) error {
	switch {
	case doc.Holds(key, value.Interface()):
		return nil
	case value.Len() > 0:
		return doc.Set(key, value.Interface())
	case isBlank(doc.Get(key...)):
		return nil
	}
	return doc.Remove(key...)
}

func isBlank(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || isList && len(list) == 0
}

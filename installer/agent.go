package installer

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"mesh/engine/config"
	"mesh/installer/splice"
)

// WriteAgent makes a table the [agent] of the .mesh.toml in a folder of the work tree, which is empty or ends in a slash.
func WriteAgent(ctx context.Context, site Site, folder string, table config.Agent) error {
	p := agentTable(folder, table)
	if _, err := site.combine([]piece{p}); err != nil {
		return err
	}
	if !site.recording() {
		return errors.New("the project is not in the registry")
	}
	return site.locked(ctx, func() error { return site.install(ctx, []piece{p}) })
}

func agentTable(folder string, table config.Agent) piece {
	return piece{
		kind: Agent, base: inTree, path: folder + config.ProjectFile, purpose: "its name in the agent network",
		edit: editConfig(config.ProjectFile, func(doc *splice.Doc) error {
			return eachAgentKey(table, func(key []string, value reflect.Value) error {
				if doc.Holds(key, value.Interface()) || value.Len() == 0 && isBlank(doc.Get(key...)) {
					return nil
				} else if value.Len() == 0 {
					return doc.Remove(key...)
				}
				return doc.Set(key, value.Interface())
			})
		}),
		undo: undoProjectFile(func(doc, was *splice.Doc) error {
			return eachAgentKey(table, func(key []string, _ reflect.Value) error {
				if was.Get(key...) == nil {
					return drop(doc, was, key)
				}
				return restore(doc, was, key)
			})
		}),
	}
}

// anyAgentTable is for an uninstall, which replays an edit only for the spacing that it leaves.
func anyAgentTable() piece { return agentTable("", config.Agent{Name: "any"}) }

func eachAgentKey(table config.Agent, visit func(key []string, value reflect.Value) error) (err error) {
	for field, value := range reflect.ValueOf(table).Fields() {
		err = cmp.Or(err, visit([]string{"agent", field.Tag.Get("toml")}, value))
	}
	return err
}

func isBlank(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == "" || isList && len(list) == 0
}

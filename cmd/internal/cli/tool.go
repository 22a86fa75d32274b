package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mesh/engine"
)

func (a *app) toolCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tool NAME [JSON]",
		Short:   "Call any MCP tool, and print its reply",
		Example: `  mesh tool mesh_recall '{"query": "database port"}'`,
		Args:    rangeArgs(1, 2),
		RunE: a.action(func(ctx context.Context, args []string) error {
			tool, err := a.findTool(args[0])
			if err != nil {
				return err
			}
			arguments := json.RawMessage(optionalArg(args[1:]))
			out, err := tool.Call(ctx, a.caller, arguments, nil)
			if err != nil {
				return err
			}
			return a.printJSON(out)
		}),
	}
}

// findTool takes a tool's name with or without "mesh_".
func (a *app) findTool(name string) (engine.Operation, error) {
	var names []string
	for _, tool := range a.engine.Tools() {
		if tool.Name == name || tool.Name == "mesh_"+name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return engine.Operation{}, fmt.Errorf("no tool is called %.40q: use one of %s", name, strings.Join(names, ", "))
}

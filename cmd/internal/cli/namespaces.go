package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mesh/cmd/internal/words"
	"mesh/engine/ops/data"
)

func (a *app) namespacesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "namespaces",
		Short: "List, count, rename or delete namespaces",
		Example: `  mesh namespaces stats shop
  mesh namespaces rename shop-fccceb46 shop
  mesh namespaces delete scratch`,
		Args: noArgs,
		RunE: a.action(a.listNamespaces),
	}
	list := &cobra.Command{
		Use:   "list",
		Short: "List the namespaces",
		Args:  noArgs,
		RunE:  a.action(a.listNamespaces),
	}
	stats := &cobra.Command{
		Use:   "stats [NAME]",
		Short: "Count what a namespace holds",
		Args:  atMostOneArg,
		RunE:  a.action(a.namespaceStats),
	}
	rename := &cobra.Command{
		Use:   "rename OLD NEW",
		Short: "Rename a namespace; its projects follow",
		Args:  exactArgs(2),
		RunE:  a.action(a.renameNamespace),
	}
	remove := &cobra.Command{
		Use:   "delete NAME",
		Short: "Erase all that a namespace holds",
		Args:  exactArgs(1),
		RunE:  a.action(a.deleteNamespace),
	}
	remove.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	cmd.AddCommand(list, stats, rename, remove)
	return cmd
}

func (a *app) listNamespaces(ctx context.Context, _ []string) error {
	list, err := a.engine.Data.ListNamespaces(ctx, a.caller)
	if err != nil {
		return err
	}
	return a.print(list, func() {
		if len(list) == 0 {
			a.say("Nothing is stored yet.")
			return
		}
		rows := [][]string{{"NAMESPACE", "MEMORIES", "TASKS", "SIZE", "USED BY"}}
		rows = append(rows, rowsOf(list, namespaceRow)...)
		a.table(a.stdout, rows, withHeader(nil))
	})
}

func namespaceRow(s data.NamespaceStats) []string {
	if s.Problem != "" {
		return []string{s.Namespace, "?", "?", "?", s.Problem}
	}
	return []string{
		s.Namespace,
		strconv.Itoa(s.Memories),
		strconv.Itoa(s.Tasks),
		humanize.Bytes(uint64(s.Bytes)),
		strings.Join(s.Folders, ", "),
	}
}

func (a *app) namespaceStats(ctx context.Context, args []string) error {
	c := a.caller
	c.Namespace = cmp.Or(optionalArg(args), c.Namespace)
	s, err := a.engine.Data.Stats(ctx, c)
	if err != nil {
		return err
	}
	return a.print(s, func() {
		rows := [][]string{
			{"Namespace", s.Namespace},
			{"Memories", fmt.Sprintf("%d (%d superseded)", s.Memories, s.Superseded)},
			{"Tasks", strconv.Itoa(s.Tasks)},
			{"Private", strconv.Itoa(s.Private)},
			{"In quarantine", strconv.Itoa(s.Quarantined)},
			{"Size", humanize.Bytes(uint64(s.Bytes))},
		}
		if s.ChangedAt != 0 {
			rows = append(rows, []string{"Changed", humanize.Time(s.ChangedAt.Local())})
		}
		for _, folder := range s.Folders {
			rows = append(rows, []string{"Used by", folder})
		}
		a.table(a.stdout, rows, faintLabels)
	})
}

func (a *app) renameNamespace(_ context.Context, args []string) error {
	s, err := a.engine.Data.RenameNamespace(a.caller, args[0], args[1])
	if err != nil {
		return err
	}
	return a.print(s, func() {
		a.printf("Renamed %s to %s\n", args[0], s.Namespace)
		a.say("If MESH_NAMESPACE or a .mesh.toml names %s, change it there too.", args[0])
	})
}

func (a *app) deleteNamespace(_ context.Context, args []string) error {
	s, err := a.engine.Data.DeleteNamespace(a.caller, args[0], func(s data.NamespaceStats) error {
		holding := words.MemoriesAndTasks(s.Memories, s.Tasks)
		if s.Problem != "" {
			holding = "a store that cannot be read"
		}
		return a.mustConfirmRisky(fmt.Sprintf("Erase %s, with %s, for good?", s.Namespace, holding))
	})
	if err != nil {
		return err
	}
	return a.print(s, func() { a.printf("Deleted %s\n", s.Namespace) })
}

package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"mesh/engine/registry"
)

func (a *app) linkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "link [PATH]",
		Short:   "Let search, recall and impact here reach another repository; without one, list the links",
		Example: "  mesh link ../frontend",
		Args:    atMostOneArg,
		RunE: a.action(func(ctx context.Context, args []string) error {
			if len(args) == 0 {
				return a.listLinks(ctx)
			}
			link, err := a.engine.Code.Link(ctx, a.caller, a.absPath(args[0]))
			if err != nil {
				return err
			}
			return a.print(link, func() {
				a.printf("Linked %s (namespace %s)\n", link.Root, link.Namespace)
				a.say("Agents here can now read its code and memories. For the other way round, run `mesh link` there.")
			})
		}),
	}
}

// linksReply is the reply of `mesh link` with no path.
type linksReply struct {
	Links []registry.Link `json:"links"`
}

func (a *app) listLinks(ctx context.Context) error {
	place, err := a.engine.Projects.Places.Locate(ctx, a.caller.Dir)
	if err != nil {
		return err
	}
	links, err := a.engine.Projects.Places.Links(place)
	if err != nil {
		return err
	}
	return a.print(linksReply{Links: links}, func() {
		if len(links) == 0 {
			a.say("Nothing is linked here.")
		}
		a.table(a.stdout, rowsOf(links, func(l registry.Link) []string { return []string{l.Namespace, l.Root} }), nil)
	})
}

func (a *app) unlinkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unlink PATH",
		Short:   "Undo `mesh link`",
		Example: "  mesh unlink ../frontend",
		Args:    exactArgs(1),
		RunE: a.action(func(ctx context.Context, args []string) error {
			link, err := a.engine.Code.Unlink(ctx, a.caller, a.absPath(args[0]))
			if err != nil {
				return err
			}
			return a.print(link, func() { a.printf("Unlinked %s\n", link.Root) })
		}),
	}
}

func (a *app) absPath(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.caller.Dir, path)
}

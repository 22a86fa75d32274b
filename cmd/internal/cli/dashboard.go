package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"mesh/cmd/internal/web"
	"mesh/cmd/internal/web/dashboard"
	"mesh/engine/caller"
	"mesh/engine/project"
)

func (a *app) dashboardCommand() *cobra.Command {
	var port int
	var noBrowser bool
	cmd := &cobra.Command{
		Use:     "dashboard",
		Short:   "See and correct what your agents know, in the browser",
		Example: "  mesh dashboard\n  mesh dashboard --port 0 --no-browser",
		Args:    noArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			return a.serveDashboard(ctx, port, noBrowser)
		}),
	}
	cmd.Flags().IntVar(&port, "port", 7433, "0 takes any that is free")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the link")
	return cmd
}

func (a *app) serveDashboard(ctx context.Context, port int, noBrowser bool) error {
	// The link admits whoever has it as the person. An agent may open it for them, but never sees it.
	if a.caller.IsAgent() && noBrowser {
		return errors.New("the dashboard's link is not shown to agents: leave out --no-browser, or ask the user to run this")
	}
	// Opening the project now asks for its passphrase, which no page could do.
	if _, err := a.engine.Projects.Open(ctx, a.caller, project.Reads); err != nil {
		return err
	}
	listener, err := web.Listen(loopback, port, nil)
	if err != nil {
		return err
	}

	a.engine.Projects.Indexes.LongLived = true
	person := caller.Caller{Dir: a.caller.Dir, Namespace: a.caller.Namespace, IncludePrivate: a.caller.IncludePrivate}
	handler := dashboard.New(dashboard.Options{Engine: a.engine, Caller: person, Getenv: a.getenv})
	ctx, stop := untilInterrupted(ctx)
	defer stop()

	link := fmt.Sprintf("http://%s/?token=%s", listener.Addr(), handler.Token)
	if !a.caller.IsAgent() {
		a.printf("%s\n", link)
	}
	a.say("The dashboard runs until you press Ctrl-C.")
	if !noBrowser {
		go a.browse(link)
	}
	return web.Serve(ctx, listener, handler)
}

func (a *app) browse(link string) {
	// A program that fails to open a link tends to print it, token and all.
	browser.Stdout = nil
	browser.Stderr = nil
	if browser.OpenURL(link) == nil {
		return
	}

	if a.caller.IsAgent() {
		a.say("No browser could be started: stop this, and ask the user to run `mesh dashboard`.")
	} else {
		a.say("No browser could be started, so open the link yourself.")
	}
}

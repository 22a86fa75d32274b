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
		Args:    takes(0, 0),
		RunE: a.action(func(ctx context.Context, _ []string) error {
			// The link admits whoever has it as the person. An agent may open it for them, but never sees it.
			byAgent := a.caller.IsAgent()
			if byAgent && noBrowser {
				return errors.New("the dashboard's link is not shown to agents: leave out --no-browser, or ask the user to run this")
			}
			if _, err := a.engine.Projects.Open(ctx, a.caller, project.Reads); err != nil { // such as a missing passphrase, which no page could ask for
				return err
			}
			listener, err := web.Listen("127.0.0.1", port, nil)
			if err != nil {
				return err
			}
			a.engine.Projects.Indexes.LongLived = true
			person := caller.Caller{Dir: a.caller.Dir, Namespace: a.caller.Namespace, IncludePrivate: a.caller.IncludePrivate}
			d := dashboard.New(dashboard.Options{Engine: a.engine, Caller: person, WriteManifest: a.writeManifest, Survey: a.surveyHealth})
			link := fmt.Sprintf("http://%s/?token=%s", listener.Addr(), d.Token)
			ctx, stop := untilInterrupted(ctx)
			defer stop()
			if !byAgent {
				a.printf("%s\n", link)
			}
			a.say("The dashboard runs until you press Ctrl-C.")
			if !noBrowser {
				go a.browse(link, byAgent)
			}
			return web.Serve(ctx, listener, d)
		}),
	}
	cmd.Flags().IntVar(&port, "port", 7433, "0 takes any that is free")
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the link")
	return cmd
}

// surveyHealth is what `mesh status` says of a project's set-up.
func (a *app) surveyHealth(ctx context.Context, c caller.Caller) ([]dashboard.Check, error) {
	s, err := a.gatherStatus(ctx, c)
	if err != nil {
		return nil, err
	}
	checks := s.checks()
	if !s.SetUp {
		checks = append(checks, dashboard.Check{Name: "Project", Detail: s.describeProject(), State: dashboard.Resting})
	}
	search := dashboard.Check{Name: "Search", State: dashboard.Resting}
	var whole bool
	if search.Detail, whole = s.describeSearch(); whole {
		search.State = dashboard.Working
	}
	return append(checks, search), nil
}

func (a *app) browse(link string, byAgent bool) {
	browser.Stdout, browser.Stderr = nil, nil // what fails to open a link tends to print it
	switch err := browser.OpenURL(link); {
	case err != nil && byAgent:
		a.say("No browser could be started: stop this, and ask the user to run `mesh dashboard`.")
	case err != nil:
		a.say("No browser could be started, so open the link yourself.")
	}
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mesh/engine"
	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/ops/data"
)

// verdict grades a check. Only a fault makes `mesh doctor` fail.
type verdict string

const (
	fine    verdict = "ok"
	warning verdict = "warn"
	fault   verdict = "fail"
)

type check struct {
	Name    string  `json:"name"`
	Verdict verdict `json:"status"`
	Detail  string  `json:"detail"`
}

type examination struct {
	Checks []check `json:"checks"`
}

func (x *examination) add(name string, ok bool, otherwise verdict, detail string) {
	if ok {
		otherwise = fine
	}
	x.Checks = append(x.Checks, check{name, otherwise, detail})
}

// try adds a check that is graded by an error.
func (x *examination) try(name string, err error, otherwise verdict, detail string) {
	if err != nil {
		detail = err.Error()
	}
	x.add(name, err == nil, otherwise, detail)
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that everything works, and say how to mend what does not",
		Args:  takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			x := a.examine(cmd.Context())
			err := a.print(x, func() {
				a.table(a.stdout, rowsOf(x.Checks, func(c check) []string { return []string{string(c.Verdict), c.Name, c.Detail} }), stateIn(0))
			})
			if err == nil && slices.ContainsFunc(x.Checks, func(c check) bool { return c.Verdict == fault }) {
				return errReported
			}
			return err
		},
	}
}

func (a *app) examine(ctx context.Context) (x examination) {
	sqlite, fts5 := data.SQLiteVersion()
	x.add("SQLite", true, fine, sqlite)
	x.try("FTS5", fts5, fault, "built in")
	x.add("MCP tools", true, fine, fmt.Sprint(len(engine.Unopened().Tools())))
	gitVersion, err := git.Version(ctx)
	x.try("git", err, warning, gitVersion)
	if err := a.open(); err != nil {
		x.try("Settings", err, fault, "")
		return x
	}
	if a.engine.Settings.Disable {
		x.add("Hooks", false, warning, "switched off; unset MESH_DISABLE, or take disable out of config.toml")
	} else if a.engine.Settings.Paused() {
		x.add("Hooks", false, warning, "paused; run `mesh resume`")
	}
	x.try("Data folder", a.engine.Data.CheckHome(), fault, a.engine.Settings.Home)
	if _, err := a.engine.Embedder.Embed(ctx, "a check"); errors.Is(err, embed.ErrUnavailable) {
		x.add("Model", false, warning, "not installed, so search is by keyword only; run `mesh setup`")
	} else {
		x.try("Model", err, fault, a.engine.Embedder.ID()+" in "+a.engine.Settings.Models)
	}
	if s, err := a.gatherStatus(ctx, a.caller); err != nil {
		x.try("Project", err, fault, "")
	} else {
		a.examineProject(ctx, &x, s)
	}
	return x
}

func (a *app) examineProject(ctx context.Context, x *examination, s status) {
	x.add("Project", s.SetUp, warning, s.describeProject())
	if s.Store != "" {
		x.try("Store", a.engine.Data.CheckStore(s.Namespace), fault, s.Store)
	}
	x.add("Sidecar", true, fine, describeSidecar(s.Sidecar))
	if lines, whole := s.describeGitHooks(); s.SetUp {
		for _, line := range lines {
			x.add("Git hooks", whole, warning, line)
		}
	}
	a.examineHosts(ctx, x, s)
	for _, data := range a.findElsewhere(ctx, s.Root) {
		x.add("Other data", false, warning, data.advice())
	}
	if s.Root != "" {
		if _, err := config.LoadProject(s.Root); err != nil {
			x.try("Settings", err, fault, "")
			s.Problems = s.Problems[1:] // which opens with the same
		}
	}
	for _, problem := range s.Problems {
		x.add("Problem", false, warning, problem)
	}
}

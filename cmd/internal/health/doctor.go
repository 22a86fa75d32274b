package health

import (
	"context"
	"errors"
	"strconv"

	"mesh/cmd/internal/setup"
	"mesh/engine"
	"mesh/engine/config"
	"mesh/engine/embed"
	"mesh/engine/git"
	"mesh/engine/ops/data"
)

// doctor adds to a report, with an engine that is open.
type doctor struct {
	setup.Runner
	*Report
}

// Doctor checks the program, the settings, the model, the project and each host.
// It calls open itself, because settings that cannot be read are a finding like any other.
func Doctor(ctx context.Context, open func() (setup.Runner, error)) *Report {
	report := &Report{}
	checkProgram(ctx, report)

	runner, err := open()
	if err != nil {
		report.add("Settings", Fail, err.Error())
		return report
	}
	d := doctor{runner, report}
	d.checkSettings()
	d.checkModel(ctx)
	d.checkProject(ctx)
	return report
}

func checkProgram(ctx context.Context, report *Report) {
	sqliteVersion, fts5Err := data.SQLiteVersion()
	report.add("SQLite", OK, sqliteVersion)
	report.addResult("FTS5", fts5Err, Fail, "built in")

	report.add("MCP tools", OK, strconv.Itoa(len(engine.Unopened().Tools())))

	gitVersion, err := git.Version(ctx)
	report.addResult("git", err, Warn, gitVersion)
}

func (d doctor) checkSettings() {
	settings := d.Engine.Settings
	switch {
	case settings.Disable:
		d.add("Hooks", Warn, "switched off; unset MESH_DISABLE, or take disable out of config.toml")
	case settings.Paused():
		d.add("Hooks", Warn, "paused; run `mesh resume`")
	}
	d.addResult("Data folder", d.Engine.Data.CheckHome(), Fail, settings.Home)
}

func (d doctor) checkModel(ctx context.Context) {
	if chosen := embed.Chosen(engine.ModelOptions(d.Engine.Settings)); chosen != "" {
		if err := embed.CheckName(chosen); err != nil {
			d.add("Model", Warn, err.Error()+"; choose one with `mesh setup --model`")
		}
	}
	_, err := d.Engine.Embedder.Embed(ctx, "a check")
	if errors.Is(err, embed.ErrUnavailable) {
		d.add("Model", Warn, "not installed, so search is by keyword only; run `mesh setup`")
		return
	}
	d.addResult("Model", err, Fail, d.Engine.Embedder.ID()+" in "+d.Engine.Settings.Models)
}

func (d doctor) checkProject(ctx context.Context) {
	d.checkRules(ctx)
	s, err := ReadStatus(ctx, d.Engine, d.Caller, d.Getenv)
	if err != nil {
		d.add("Project", Fail, err.Error())
		return
	}

	verdict := Warn
	if s.SetUp {
		verdict = OK
	}
	d.add("Project", verdict, s.Project().Detail)
	if s.Store != "" {
		d.addResult("Store", d.Engine.Data.CheckStore(s.Namespace), Fail, s.Store)
	}
	if d.NeedsMultilingualModel(ctx) {
		d.add("Language", Warn, setup.MultilingualAdvice())
	}
	d.addComponent(Sidecar(s.Sidecar))
	if s.SetUp {
		for _, hook := range s.gitHooks() {
			d.addComponent(hook)
		}
	}

	d.checkHosts(ctx, s)
	for _, source := range d.FindImportable(ctx, s.Root) {
		d.add("Other data", Warn, source.Advice())
	}
	d.addProblems(s)
}

// checkRules renews the sidecar's report on the rules files, which the status has among its problems.
func (d doctor) checkRules(ctx context.Context) {
	place, err := d.Engine.Projects.Places.Locate(ctx, d.Caller.Dir)
	if err != nil || place.Repo == nil || !place.Clone.SetUp {
		return // the status says what is wrong
	}
	if _, err := d.Engine.Projects.Places.CheckRules(ctx, place, ""); err != nil {
		d.add("Rules files", Warn, err.Error())
	}
}

// addProblems warns of each, but fails a .mesh.toml that cannot be read.
func (d doctor) addProblems(s Status) {
	problems := s.Problems
	if s.Root != "" {
		if _, err := config.LoadProject(s.Root); err != nil {
			d.add("Settings", Fail, err.Error())
			problems = problems[min(1, len(problems)):] // the first is this same error
		}
	}
	for _, problem := range problems {
		d.addComponent(Problem(problem))
	}
}

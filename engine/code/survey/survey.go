// Package survey reports on a work tree's code as a whole, within a budget of tokens.
package survey

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"mesh/engine/choice"
	"mesh/engine/code/fit"
	"mesh/engine/code/history"
	"mesh/engine/code/index"
	"mesh/engine/config"
)

// Report is what a map shows.
type Report string

const (
	Overview    Report = "overview"
	Communities Report = "communities"
	DeadCode    Report = "dead-code"
	Hotspots    Report = "hotspots"
	Owners      Report = "owners"
	Risks       Report = "risks"
	Conventions Report = "conventions"
	Drift       Report = "drift"
	Health      Report = "health"
)

// Choices lists the reports.
func (Report) Choices() []Report {
	return []Report{Overview, Communities, DeadCode, Hotspots, Owners, Risks, Conventions, Drift, Health}
}

// Request asks for a map.
type Request struct {
	Path      string `json:"path" doc:"A folder or file"`
	MaxTokens int    `json:"max_tokens" doc:"Default 1500"`
	Report    Report `json:"report"`
	Base      string `json:"base" doc:"Only changes since this, e.g. HEAD"`
}

// IsWholeOverview reports whether a checked request asks for the overview of all the code.
func (r Request) IsWholeOverview() bool { return r.Report == Overview && path.Clean(r.Path) == "." }

// Check fills in the defaults. It needs no index, so a mistake is reported without waiting for one.
func (r *Request) Check() (err error) {
	r.MaxTokens, err = fit.Budget(r.MaxTokens)
	if err != nil {
		return err
	}
	if err := choice.Pick("report", &r.Report, Overview); err != nil {
		return err
	}
	if r.Base != "" && (r.Report == Overview || r.Report == Communities) {
		return fmt.Errorf("the report %s cannot be limited to a change: choose another, such as risks", r.Report)
	}
	return nil
}

// Map is one report. It has the lists of that report only, each with its most important items first.
type Map struct {
	Summary []string `json:"summary,omitempty"`

	Primer      []string   `json:"how_to_work,omitempty"`
	Languages   []Language `json:"languages,omitempty"`
	Services    []Service  `json:"services,omitempty"`
	EntryPoints []string   `json:"entry_points,omitempty"`
	Folders     []Folder   `json:"folders,omitempty"`
	Central     []Central  `json:"central_symbols,omitempty"`

	Communities []Community `json:"communities,omitempty"`
	Links       []Link      `json:"links,omitempty"`

	Unused   []Unused  `json:"unused,omitempty"`
	Hotspots []Hotspot `json:"hotspots,omitempty"`
	Owners   []Owner   `json:"owners,omitempty"`
	Areas    []Area    `json:"areas,omitempty"`

	Score    *int       `json:"score,omitempty"`
	Figures  []Figure   `json:"figures,omitempty"`
	Findings []Findings `json:"findings,omitempty"`

	LeftOut []string `json:"left_out,omitempty"` // such as "12 folders"
}

// Past reads the history, for the reports that need it.
type Past func() (*history.History, error)

// Sources is what some reports need besides the code.
type Sources struct {
	Past     Past     // nil without git
	Primer   []string // some lines on how to work here, for the overview
	Settings config.Project
	Warnings []string // of what is wrong with the settings
	Facts    Facts
	Linked   []*index.Graph // other repositories, whose uses keep code alive

	// Change is since the request's base. Without one, it is the uncommitted change for a report on drift, and otherwise nil.
	Change *Change
}

// Draw makes the map that a checked request asks for. Its path is from the top of the work tree.
// As compact JSON, the map and the envelope that the caller will send with it fit the budget.
func Draw(ctx context.Context, g *index.Graph, in Sources, request Request, envelope any) (Map, error) {
	under := path.Clean(request.Path)
	hasCode := under == "." || len(g.Under(under)) > 0
	if !hasCode && (request.Report != Risks || !exists(g, under)) {
		return Map{}, notIndexed(g, under)
	}

	sc := newScope(g, under)
	sc.linked = in.Linked
	if request.Base != "" {
		sc.limitTo(in.Change)
	}
	d, err := sc.report(ctx, request.Report, in)
	if err != nil {
		return Map{}, err
	}
	return d.withWarnings(in.Warnings).fit(request.MaxTokens, envelope), nil
}

func (sc *scope) report(ctx context.Context, report Report, in Sources) (draft, error) {
	switch {
	case sc.change != nil && len(sc.change.files) == 0:
		return justSummary("Nothing has changed."), nil
	case sc.change != nil && len(sc.core) == 0 && report != Risks && report != Drift && report != DeadCode:
		return justSummary("No source file has changed here, outside tests and examples."), nil
	}
	switch report {
	case Communities:
		return sc.communities(), nil
	case DeadCode:
		return sc.deadCode(ctx)
	case Hotspots:
		return withHistory(in.Past, sc.hotspots)
	case Owners:
		return withHistory(in.Past, sc.owners)
	case Risks:
		return sc.risks(ctx, in.Settings.Risks.Patterns)
	case Conventions:
		return sc.conventions(), nil
	case Drift:
		return sc.drift(ctx, in.Settings.Architecture.Rules, in.Change)
	case Health:
		return sc.health(ctx, in)
	}
	return sc.overview(in.Primer)
}

// exists reports whether the work tree has a path, which may hold settings and no code.
func exists(g *index.Graph, name string) bool {
	_, err := os.Lstat(filepath.Join(g.Root(), name))
	return err == nil && filepath.IsLocal(name)
}

// noHistory is the summary of a report that found no commits to go by.
const noHistory = "Git has no history to go by here: the code is uncommitted or came in one sweep, or the clone is shallow (git fetch --unshallow)."

// withHistory makes a report that needs git's history.
func withHistory(past Past, report func(*history.History) draft) (draft, error) {
	if past == nil {
		return justSummary("This report needs git history, and this folder is not a git repository."), nil
	}
	h, err := past()
	if err != nil {
		return nil, err
	}
	return report(h), nil
}

// notIndexed explains why there is no code at a path, and suggests one that has the same last name.
func notIndexed(g *index.Graph, name string) error {
	if f := g.File(name); f != nil {
		return fmt.Errorf("%.200q is not indexed (%s): give its folder", name, f.State)
	}
	sought := "/" + strings.ToLower(path.Base(name)) + "/"
	for _, f := range g.Files {
		for at := f.Path; at != "."; at = path.Dir(at) {
			if strings.HasSuffix("/"+strings.ToLower(at)+"/", sought) {
				return fmt.Errorf("no code is indexed at %.200q: did you mean %.200q?", name, at)
			}
		}
	}
	return fmt.Errorf("no code is indexed at %.200q: give a folder or file of this repository, or no path for all of it", name)
}

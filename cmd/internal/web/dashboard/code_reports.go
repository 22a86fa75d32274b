package dashboard

import (
	"strings"

	"mesh/engine/code/risks"
	"mesh/engine/code/survey"
)

// Reports lists those that the page offers.
func (codeView) Reports() []survey.Report {
	return []survey.Report{survey.Health, survey.Risks, survey.Drift, survey.Conventions}
}

// reportView is a report, or why there is none.
type reportView struct {
	survey.Map
	Problem string
}

// CanShow reports whether a finding is in source code, which the page has an outline of.
func (reportView) CanShow(at string) bool {
	file, _, _ := strings.Cut(at, ":")
	return !risks.Reads(file)
}

func (v *codeView) showReport(r *request) {
	const tokens = 20_000
	request := survey.Request{Report: survey.Report(r.Value("report")), MaxTokens: tokens}
	if r.Value("diff") != "" {
		request.Base = "HEAD"
	}
	reply, err := r.engine.Code.Map(r.ctx, r.caller, request)
	v.Report = &reportView{Map: reply.Map}
	if err != nil { // it is mostly a mistake in .mesh.toml
		v.Report.Problem = err.Error()
	}
}

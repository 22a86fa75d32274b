package dashboard

import (
	"slices"

	"mesh/engine/audit"
	"mesh/engine/ops/reports"
)

func auditPage() page {
	return page{Name: "audit", Title: "Audit", Key: "u", view: viewAudit}
}

type auditView struct {
	Calls    []audit.Call
	Subjects reports.Subjects
	Actions  []string
	Pager    pager
}

func viewAudit(r *request) (any, error) {
	const size = 50
	from := min(r.number("from"), audit.Kept)
	chosenAction := r.Value("action")
	limit := from + size + 1 // the extra one tells whether there are more
	latest, err := r.engine.Reports.Audit(r.ctx, r.caller, reports.AuditRequest{Action: chosenAction, Limit: &limit})
	if err != nil {
		return nil, err
	}
	calls := window(latest.Calls, from, size)

	actions, err := r.engine.Reports.AuditedActions(r.ctx, r.caller)
	if err != nil {
		return nil, err
	}
	if chosenAction != "" && !slices.Contains(actions, chosenAction) {
		actions = append(actions, chosenAction)
	}

	var ids []string
	for _, call := range calls {
		ids = append(ids, call.Subjects...)
	}
	subjects, err := r.engine.Reports.Subjects(r.ctx, r.caller, ids)
	if err != nil {
		return nil, err
	}
	return auditView{
		Calls:    calls,
		Subjects: subjects,
		Actions:  actions,
		Pager:    r.pageOf(len(calls), size, 0, len(latest.Calls) > from+size),
	}, nil
}

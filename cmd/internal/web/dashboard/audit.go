package dashboard

import (
	"errors"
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
	from, action := min(r.number("from"), audit.Kept), r.Value("action")
	latest, err := r.engine.Reports.Audit(r.ctx, r.caller, reports.AuditRequest{Action: action, Limit: new(from + size + 1)})
	if err != nil {
		return nil, err
	}
	var view auditView
	var ids []string
	for _, call := range latest.Calls[min(from, len(latest.Calls)):min(from+size, len(latest.Calls))] {
		view.Calls, ids = append(view.Calls, call), append(ids, call.Subjects...)
	}
	view.Pager = r.pageOf(len(view.Calls), size, 0, len(latest.Calls) > from+size)
	actions, actionsErr := r.engine.Reports.AuditedActions(r.ctx, r.caller)
	if view.Actions = actions; action != "" && !slices.Contains(actions, action) {
		view.Actions = append(view.Actions, action)
	}
	view.Subjects, err = r.engine.Reports.Subjects(r.ctx, r.caller, ids)
	return view, errors.Join(actionsErr, err)
}

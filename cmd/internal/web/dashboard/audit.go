package dashboard

import (
	"fmt"

	"mesh/engine/audit"
)

func auditPage() page {
	return page{Name: "audit", Title: "Audit", Key: "u", view: viewAudit}
}

type auditView struct {
	Calls []auditedCall
	Pager pager
}

type auditedCall struct{ audit.Call }

func (c auditedCall) Took() string { return fmt.Sprintf("%.1f ms", float64(c.Micros)/1000) }

func viewAudit(r *request) (any, error) {
	const size = 50
	from := min(r.number("from"), audit.Kept)
	latest, err := r.engine.Audit(r.ctx, r.caller, r.Value("action"), from+size+1)
	var view auditView
	for _, call := range latest.Calls[min(from, len(latest.Calls)):min(from+size, len(latest.Calls))] {
		view.Calls = append(view.Calls, auditedCall{call})
	}
	view.Pager = r.pageOf(len(view.Calls), size, 0, len(latest.Calls) > from+size)
	return view, err
}

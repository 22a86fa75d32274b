package health

import "slices"

// Verdict grades a Check. Only Fail makes `mesh doctor` fail.
type Verdict string

const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is one line of the doctor's report.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"status"`
	Detail  string  `json:"detail"`
}

// Report is what `mesh doctor` found.
type Report struct {
	Checks []Check `json:"checks"`
}

// Failed reports whether any check did.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Verdict == Fail })
}

func (r *Report) add(name string, verdict Verdict, detail string) {
	r.Checks = append(r.Checks, Check{name, verdict, detail})
}

// addResult adds an error under the given verdict. Without one, the check is OK and has the detail.
func (r *Report) addResult(name string, err error, onError Verdict, detail string) {
	if err != nil {
		r.add(name, onError, err.Error())
		return
	}
	r.add(name, OK, detail)
}

// addComponent warns of one that is faulty.
func (r *Report) addComponent(c Component) {
	if c.State == Faulty {
		r.add(c.Name, Warn, c.Detail)
		return
	}
	r.add(c.Name, OK, c.Detail)
}

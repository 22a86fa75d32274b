package dashboard

import (
	"math"
	"strconv"
	"strings"

	"mesh/engine/field"
)

// Value is a parameter of the address or the form, trimmed.
func (r *request) Value(name string) string { return strings.TrimSpace(r.FormValue(name)) }

// number is a parameter that counts something, or else zero. Adding a page's size to it cannot overflow.
func (r *request) number(name string) int {
	n, _ := strconv.Atoi(r.Value(name))
	return min(max(0, n), math.MaxInt32/2)
}

// list is nil for a field that was not sent, which an edit leaves alone, and empty for one that was cleared.
func (r *request) list(name, separator string) []string {
	if !r.Form.Has(name) {
		return nil
	}
	items := []string{}
	for item := range strings.SplitSeq(r.Value(name), separator) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// ifSent is nil for a field that was not sent. An edit sends only what the person changed.
func ifSent[T any](r *request, name string, value T) *T {
	if !r.Form.Has(name) {
		return nil
	}
	return &value
}

// shown is the values that an edit's dialog was opened with.
func (r *request) shown() field.Values {
	values := field.Values{}
	for parameter := range r.PostForm {
		if name, found := strings.CutPrefix(parameter, "was."); found {
			values[name] = r.PostForm.Get(parameter)
		}
	}
	return values
}

// changesNothing reports whether an edit's dialog sent only its id and what it was opened with.
func (r *request) changesNothing() bool {
	for name, values := range r.PostForm {
		isBlankNote := name == "note" && strings.TrimSpace(values[0]) == ""
		if name != "id" && !strings.HasPrefix(name, "was.") && !isBlankNote {
			return false
		}
	}
	return true
}

// withNotes is the answer to a form, with what the engine had to add.
func withNotes(notice string, notes []string) string {
	return strings.Join(append([]string{notice}, notes...), "; ")
}

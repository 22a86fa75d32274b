package field

import "errors"

// Values is the editable fields of a row by name, each written as a form has it.
type Values map[string]string

// Changed is the cause of a refused edit: someone else changed the field after the editor was shown it.
type Changed struct {
	Now string
}

func (Changed) Error() string { return "was changed while you were editing, so nothing was saved" }

// CheckUnchanged refuses an edit of some fields if one no longer has the value that was shown. One that was not shown passes.
func (shown Values) CheckUnchanged(now Values, names ...string) error {
	for _, name := range names {
		if was, found := shown[name]; found && was != now[name] {
			return Errorf(name, " %w", Changed{Now: now[name]})
		}
	}
	return nil
}

// Flag writes a checkbox's value.
func Flag(isSet bool) string {
	if isSet {
		return "1"
	}
	return ""
}

// ErrChangedSince is the error of an undo that would overwrite a later change.
var ErrChangedSince = errors.New("nothing was undone, because it has been changed again since")

package field

import (
	"errors"
	"testing"
)

func TestAnErrorReadsUnderAnotherName(t *testing.T) {
	for _, test := range []struct {
		err                error
		message, predicate string
	}{
		{Errorf("ttl_days", " is %d", -1), "ttl_days is -1", " is -1"},
		{Errorf("depends_on", ": %w", errors.New("no such task")), "depends_on: no such task", ": no such task"},
		{Blame("tags", errors.New("a tag is too long")), "a tag is too long", ": a tag is too long"},
		{Blame("to", errors.New("tomorrow is no name")), "tomorrow is no name", ": tomorrow is no name"},
	} {
		fault, _ := errors.AsType[*Error](test.err)
		if fault.Error() != test.message || fault.Predicate() != test.predicate {
			t.Errorf("got %q and %q, want %q and %q", fault, fault.Predicate(), test.message, test.predicate)
		}
	}
}

package store

import (
	"errors"

	"mesh/engine/caller"
)

// Version grows with every change to some rows. Read it before the rows, so that it is never newer than what is shown of them.
func Version(r Reader, ids ...string) (int, error) {
	return Value[int](r, "SELECT 1 + count(*) FROM events WHERE entity IN (SELECT value FROM json_each(?))", List(ids))
}

// CheckUnchanged refuses a verdict on rows that have changed since c was shown them.
func CheckUnchanged(r Reader, c caller.Caller, ids ...string) error {
	if c.Seen == 0 {
		return nil
	}
	now, err := Version(r, ids...)
	if err != nil {
		return err
	}
	if now != c.Seen {
		return errors.New("nothing was done, because it has changed since it was shown: read it again")
	}
	return nil
}

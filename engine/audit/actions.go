package audit

import "mesh/engine/internal/store"

// Actions lists, in order, the actions of the calls that have been written.
func (l *Log) Actions() ([]string, error) {
	if !store.Exists(l.path) {
		return nil, nil
	}
	db, err := l.open()
	if err != nil {
		return nil, err
	}
	return store.All(db, store.Column[string], "SELECT DISTINCT action FROM calls ORDER BY action")
}

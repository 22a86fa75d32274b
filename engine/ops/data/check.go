package data

import (
	"fmt"

	"mesh/engine/guard"
	"mesh/engine/internal/store"
)

// SQLiteVersion is the version of SQLite in this binary, and an error if it lacks FTS5.
func SQLiteVersion() (string, error) {
	return store.Library()
}

// CheckHome fails if the data folder is there and takes no writes.
func (o *Ops) CheckHome() error {
	home := o.settings.Home
	if !o.settings.ReadOnly && store.Exists(home) && !store.HasRoom(home) {
		return fmt.Errorf("nothing can be stored in %s: free some disk space, or make it writable", home)
	}
	return nil
}

// CheckStore has SQLite examine a namespace's database.
func (o *Ops) CheckStore(namespace string) error {
	s, err := o.stores.Open(namespace)
	if err != nil {
		return err
	}
	verdict, err := store.Value[string](s.DB, "PRAGMA quick_check(1)")
	if err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("%s is damaged (%s); %s", o.stores.Path(namespace), guard.OneLine(verdict), s.DB.Remedy())
	}
	return nil
}

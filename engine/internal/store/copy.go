package store

import (
	"fmt"
	"slices"
	"strings"
)

// Copy adds another database's rows to a table, leaving alone those that are there already.
// source is the table's name and any WHERE clause. If column is given, the SQL expression newValue replaces its value.
// The caller must rebuild any column that holds a Term.
func (tx *Tx) Copy(from Reader, source, column, newValue string, args ...any) error {
	table, _, _ := strings.Cut(source, " ")
	columns, err := All(from, Column[string], "SELECT name FROM pragma_table_info(?)", table)
	if err != nil {
		return err
	}
	insert := "INSERT OR IGNORE INTO " + table + valuesClause(columns)
	if i := slices.Index(columns, column); i >= 0 {
		columns[i] = newValue
	}

	copyRow := func(row Row) error {
		values, err := row.values(len(columns))
		if err != nil {
			return err
		}
		return tx.Exec(insert, values...)
	}
	return Each(from, copyRow, "SELECT "+strings.Join(columns, ", ")+" FROM "+source, args...)
}

// values reads a row of n columns. It opens the sealed ones, so that they can be written to a store with another key.
func (r Row) values(n int) ([]any, error) {
	values := make([]any, n)
	targets := make([]any, n)
	for i := range values {
		targets[i] = &values[i]
	}
	if err := r.Scan(targets...); err != nil {
		return nil, err
	}

	for i, value := range values {
		blob, isSealed := value.([]byte)
		if !isSealed {
			continue
		}
		var data []byte
		sealed := Bytes(&data)
		sealed.codec = r.codec
		if err := sealed.open(blob); err != nil {
			return nil, err
		}
		values[i] = Derived(data)
	}
	return values, nil
}

// CopyEvents appends another database's history to this one's: all of it, or that of one entity.
func (tx *Tx) CopyEvents(from Reader, entity string) error {
	lastClock, err := Value[int64](tx, "SELECT max(clock) FROM events")
	if err != nil {
		return err
	}
	lastRow, err := Value[int64](tx, "SELECT max(rowid) FROM events")
	if err != nil {
		return err
	}
	newClock := fmt.Sprintf("row_number() OVER (ORDER BY clock, id) + %d", lastClock)
	if err := tx.Copy(from, "events WHERE ? IN (entity, '')", "clock", newClock, entity); err != nil {
		return err
	}
	// If an entity is moved back, or copied again after a crash, its events were here already. The new copies replace them.
	return tx.Exec(`DELETE FROM events WHERE rowid <= ?1 AND (entity, id) IN (SELECT entity, id FROM events WHERE rowid > ?1)`, lastRow)
}

// Retire makes every later change fail, so that a writer that was waiting for
// this database is not told that it succeeded just as the file is removed.
func (tx *Tx) Retire() error {
	return tx.Exec(`CREATE TRIGGER IF NOT EXISTS retired BEFORE INSERT ON events
		BEGIN SELECT RAISE(ABORT, 'this namespace has just been moved; try again'); END`)
}

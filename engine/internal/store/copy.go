package store

import (
	"fmt"
	"strings"
)

// Copy adds another database's rows to a table, leaving alone those that are there already.
// source is the table's name and any WHERE clause. shift, if not empty, is the SQL that gives column its new value.
// A column that holds a Term is for the caller to make anew.
func (tx *Tx) Copy(from Reader, source, column, shift string, args ...any) error {
	table, _, _ := strings.Cut(source, " ")
	columns, err := All(from, Column[string], "SELECT name FROM pragma_table_info(?)", table)
	if err != nil {
		return err
	}
	insert := fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)", table, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1))
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i, name := range columns {
		if targets[i] = &values[i]; name == column {
			columns[i] = shift
		}
	}
	return Each(from, func(row Row) error {
		if err := row.Scan(targets...); err != nil {
			return err
		}
		for i, value := range values {
			if blob, sealed := value.([]byte); sealed { // the two may differ in codec
				var data []byte
				if err := (&Sealed{codec: row.codec, receive: func(opened []byte) { data = opened }}).Scan(blob); err != nil {
					return err
				}
				values[i] = Derived(data)
			}
		}
		return tx.Exec(insert, values...)
	}, "SELECT "+strings.Join(columns, ", ")+" FROM "+source, args...)
}

// CopyEvents appends another database's history to this one's: all of it, or that of one entity.
func (tx *Tx) CopyEvents(from Reader, entity string) error {
	var clock, last int64
	err := Each(tx, func(row Row) error { return row.Scan(&clock, &last) },
		"SELECT (SELECT ifnull(max(clock), 0) FROM events), (SELECT ifnull(max(rowid), 0) FROM events)")
	if err == nil {
		err = tx.Copy(from, "events WHERE ? IN (entity, '')", "clock", fmt.Sprintf("row_number() OVER (ORDER BY clock, id) + %d", clock), entity)
	}
	if err != nil {
		return err
	}
	// An entity that comes back, or a copy that is made again after a crash, finds its events here already.
	return tx.Exec(`DELETE FROM events WHERE rowid <= ?1 AND (entity, id) IN (SELECT entity, id FROM events WHERE rowid > ?1)`, last)
}

// Retire makes every later change fail, so that a writer that was waiting for
// this database is not told that it succeeded just as the file is removed.
func (tx *Tx) Retire() error {
	return tx.Exec(`CREATE TRIGGER IF NOT EXISTS retired BEFORE INSERT ON events
		BEGIN SELECT RAISE(ABORT, 'this namespace has just been moved; try again'); END`)
}

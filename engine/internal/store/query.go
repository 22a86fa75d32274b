package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"

	"mesh/engine/guard"
)

// Reader is a DB or a Tx.
type Reader interface {
	each(visit func(Row) error, query string, args []any) error
	// Term is the form in which the store indexes a search term or fingerprint.
	Term(term string) string
}

// sealer is what a DB and a Tx have in common: both pass arguments and results through the codec.
type sealer struct{ codec codec }

// Term implements Reader.
func (s sealer) Term(term string) string { return s.codec.term(term) }

// bind seals the text among a statement's arguments. Text columns are BLOBs in STRICT
// tables, so SQLite itself refuses a plain string that did not pass the guard.
func (s sealer) bind(args []any) []any {
	bound := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case guard.Text:
			bound[i] = s.codec.seal([]byte(arg.String()))
		case Derived:
			bound[i] = s.codec.seal(arg)
		default:
			bound[i] = arg
		}
	}
	return bound
}

// reusable hides a statement's limit from SQLite's planner, which would otherwise recompile the statement for each limit.
func reusable(query string) string { return strings.ReplaceAll(query, "LIMIT ?", "LIMIT +?") }

// Exec runs a statement. A change that should outlive the indexes goes through Create or Update.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.sql.Exec(reusable(query), tx.bind(args)...)
	return err
}

// Row is one row of a result.
type Row struct {
	rows  *sql.Rows
	codec codec
}

// Scan is sql.Rows.Scan, and also opens the destinations that Text, Lines and Bytes mark.
func (r Row) Scan(dest ...any) error {
	for _, d := range dest {
		if sealed, ok := d.(*Sealed); ok {
			sealed.codec = r.codec
		}
	}
	return r.rows.Scan(dest...)
}

// Each calls visit for every row of a query.
func Each(r Reader, visit func(Row) error, query string, args ...any) error {
	return r.each(visit, query, args)
}

func (tx *Tx) each(visit func(Row) error, query string, args []any) error {
	rows, err := tx.sql.Query(reusable(query), tx.bind(args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return tx.visitAll(rows, rows.Next(), visit)
}

func (db *DB) each(visit func(Row) error, query string, args []any) error {
	ctx := context.Background()
	connection, err := db.pool.Conn(ctx)
	if err != nil {
		return db.explain(err)
	}
	defer connection.Close()
	rows, err := connection.QueryContext(ctx, reusable(query), db.bind(args)...)
	if err != nil {
		return db.explain(err)
	}
	defer rows.Close()
	// The first step fixes the snapshot, so an epoch that holds after it holds for every row.
	hasRow := rows.Next()
	if err := db.checkEpoch(connection); err != nil {
		return db.explain(err)
	}
	err = db.visitAll(rows, hasRow, visit)
	if rows.Err() != nil { // visit's own errors are left alone, since they may be another database's
		return db.explain(err)
	}
	return err
}

// visitAll takes rows on which Next was called once, and gave more.
func (s sealer) visitAll(rows *sql.Rows, more bool, visit func(Row) error) error {
	for ; more; more = rows.Next() {
		if err := visit(Row{rows: rows, codec: s.codec}); err != nil {
			return err
		}
	}
	return rows.Err()
}

// All returns every row of a query. The result is never nil, so it is a list in JSON.
func All[T any](r Reader, scan func(Row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := Each(r, func(row Row) error {
		value, err := scan(row)
		if err != nil {
			return err
		}
		if len(all) == cap(all) { // append would grow a long list by only a quarter, and copy its wide rows many times
			all = slices.Grow(all, len(all))
		}
		all = append(all, value)
		return nil
	}, query, args...)
	return all, err
}

// First returns the row of a query that selects at most one, and whether there was one.
func First[T any](r Reader, scan func(Row) (T, error), query string, args ...any) (first T, found bool, err error) {
	all, err := All(r, scan, query, args...)
	if err != nil || len(all) == 0 {
		return first, false, err
	}
	return all[0], true, nil
}

// Column scans a row that has one column. NULL gives the zero value.
func Column[T any](row Row) (T, error) {
	var value sql.Null[T]
	err := row.Scan(&value)
	return value.V, err
}

// Value returns the one value that a query selects, or the zero value if it selects none.
func Value[T any](r Reader, query string, args ...any) (T, error) {
	value, _, err := First(r, Column[T], query, args...)
	return value, err
}

// List binds values for `IN (SELECT value FROM json_each(?))`, which keeps a statement's text constant.
func List[T ~string | ~int64](values []T) string {
	if len(values) == 0 {
		return "[]"
	}
	list, _ := json.Marshal(values) // strings and integers always marshal
	return string(list)
}

// Tally reads one of the counts that triggers keep.
func Tally(r Reader, name string) (int, error) {
	return Value[int](r, "SELECT n FROM tallies WHERE name = ?", name)
}

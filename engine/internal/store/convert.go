package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mattn/go-sqlite3"
)

// Key is what a store is encrypted with. The zero Key is that of a plain store.
type Key struct {
	Data    []byte
	Wrapped string // the form in which the store keeps it, for Schema.Unwrap
}

// Key returns the key that the store was opened with.
func (db *DB) Key() Key { return db.key }

// A store's epoch is a number in its header, which changes when the store is encrypted, decrypted or restored.
// A DB keeps the codec that it was opened with, so it stops working once the epoch has changed.
const epochPragma = "PRAGMA application_id"

func newEpochSQL() string { return fmt.Sprintf("%s = %d", epochPragma, 1+rand.Int32N(math.MaxInt32)) }

// ErrConverted means that the DB must be opened again. Nothing was read or changed.
var ErrConverted = errors.New("the store has just been encrypted or decrypted; try again")

type rowQuerier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// checkEpoch notices that another process has converted the database since it was opened.
func (db *DB) checkEpoch(q rowQuerier) error {
	if !db.convertible {
		return nil
	}
	var epoch int32
	if err := q.QueryRowContext(context.Background(), epochPragma).Scan(&epoch); err != nil {
		return err
	}
	if epoch != db.epoch {
		return ErrConverted
	}
	return nil
}

// unlock notes the store's epoch and, if the store is encrypted, sets the codec from its key.
func (db *DB) unlock(unwrap func(string) ([]byte, error)) error {
	epoch, err := Value[int32](db, epochPragma)
	if err != nil {
		return err
	}
	db.epoch = epoch
	db.convertible = true
	if epoch == 0 { // it was never converted
		return nil
	}

	hasKey, err := Value[bool](db, "SELECT TRUE FROM sqlite_schema WHERE name = 'data_key'")
	if err != nil || !hasKey {
		return err
	}
	wrapped, err := Value[string](db, "SELECT wrapped FROM data_key")
	if err != nil {
		return err
	}
	data, err := unwrap(wrapped)
	if err != nil {
		return err
	}
	db.key = Key{Data: data, Wrapped: wrapped}
	db.codec, err = codecFor(data)
	return err
}

// Convert puts every sealed column under another key, in one transaction. Within it,
// reindex must rebuild whatever holds a Term. Every DB that has the store open, this
// one too, is Replaced afterwards. The old bytes stay in the files until Rewrite.
func (db *DB) Convert(to Key, reindex func(*Tx) error) error {
	next, err := codecFor(to.Data)
	if err != nil {
		return err
	}
	return db.Write(func(tx *Tx) error {
		if err := tx.recodeAll(next); err != nil {
			return err
		}
		tx.codec = next
		if err := reindex(tx); err != nil {
			return err
		}
		if err := tx.Exec(newEpochSQL() + "; DROP TABLE IF EXISTS data_key"); err != nil {
			return err
		}
		if to.Data == nil {
			return nil
		}
		return tx.Exec("CREATE TABLE data_key (wrapped TEXT NOT NULL) STRICT; INSERT INTO data_key VALUES (?)", to.Wrapped)
	})
}

// recodeAll rewrites every sealed column in the next codec. It finds them in the schema, so that no new table can be missed.
func (tx *Tx) recodeAll(next codec) error {
	old := tx.codec
	recode := func(sealed []byte) ([]byte, error) {
		data, err := old.open(sealed)
		if err != nil {
			return nil, err
		}
		return next.seal(data), nil
	}
	err := tx.connection.Raw(func(driver any) error {
		return driver.(*sqlite3.SQLiteConn).RegisterFunc("recode", recode, false)
	})
	if err != nil {
		return err
	}

	updates, err := All(tx, Column[string], `
		SELECT format('UPDATE "%w" SET "%w" = recode("%w") WHERE length("%w") > 0', t.name, c.name, c.name, c.name)
		FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.schema = 'main' AND t.type = 'table' AND c.type = 'BLOB'`)
	if err != nil {
		return err
	}
	for _, update := range updates {
		if err := tx.Exec(update); err != nil {
			return err
		}
	}
	return nil
}

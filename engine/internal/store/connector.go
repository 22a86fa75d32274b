package store

import (
	"context"
	"database/sql/driver"

	"github.com/mattn/go-sqlite3"
)

// connector opens the connections to one database, with the setting that the driver's options lack.
type connector struct{ dsn string }

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Driver().Open(c.dsn) }

func (connector) Driver() driver.Driver { return &sqlite3.SQLiteDriver{ConnectHook: useFullSync} }

// useFullSync has a sync on macOS go past the drive's own cache. Other systems ignore it.
// Readers need it too, since the last connection to close runs a checkpoint.
func useFullSync(connection *sqlite3.SQLiteConn) error {
	_, err := connection.Exec("PRAGMA fullfsync = ON", nil)
	return err
}

package transcript

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	_ "github.com/mattn/go-sqlite3" // OpenCode keeps its sessions in SQLite
)

func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(magic))
	_, err = file.ReadAt(head, 0) // unlike Read, it takes nothing from a pipe
	return err == nil && string(head) == magic
}

// query visits the rows of a query on OpenCode's database, which it never writes.
func query(path string, visit func(*sql.Rows) error, statement string, args ...any) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot read %s as OpenCode's database (%w): pass the output of `opencode export` instead", path, err)
		}
	}()
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_busy_timeout=1000"}
	db, err := sql.Open("sqlite3", dsn.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// sessions lists the latest that ran in the project, without those of subagents.
func (f Finder) sessions(database string) (found []Transcript, err error) {
	const selectSessions = "SELECT id, directory FROM session WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT ?"
	err = query(database, func(rows *sql.Rows) error {
		var id, dir string
		if err := rows.Scan(&id, &dir); err != nil {
			return err
		}
		if len(found) < maxLatest && f.Belongs(dir) {
			found = append(found, Transcript{Path: database, Session: id})
		}
		return nil
	}, selectSessions, maxSearched)
	return found, err
}

// selectParts lists the texts of the session ?1 that changed after the time ?2, each with the number of its message.
const selectParts = `SELECT part.time_updated, message.data ->> 'role', part.data ->> 'text',
		(SELECT count(*) FROM message AS m WHERE m.session_id = ?1 AND m.time_created <= message.time_created)
	FROM part JOIN message ON message.id = message_id
	WHERE part.session_id = ?1 AND part.time_updated > ?2 AND json_valid(part.data) AND json_valid(message.data)
		AND part.data ->> 'type' = 'text' AND part.data ->> 'text' != '' AND message.data ->> 'role' != ''
		AND part.data ->> 'synthetic' IS NOT TRUE AND part.data ->> 'ignored' IS NOT TRUE
		AND json_type(message.data, '$.summary') IS NOT 'true'
	ORDER BY part.time_updated, part.id`

// readSession is Read for OpenCode's database. Its bookmark is the time of the last change that it saw.
func (t Transcript) readSession(ctx context.Context, bookmark string, visit func(Message)) (string, error) {
	since, _ := strconv.ParseInt(bookmark, 10, 64) // an empty bookmark is the beginning
	reached := since
	err := query(t.Path, func(rows *sql.Rows) error {
		m := Message{Source: Source{Host: OpenCode, Session: t.Session, File: t.Path}}
		var role string
		if err := rows.Scan(&reached, &role, &m.Text, &m.Source.Line); err != nil {
			return err
		}
		m.Speaker = speakerOf(role == "user")
		visit(m)
		return ctx.Err()
	}, selectParts, t.Session, since)

	if ctx.Err() != nil {
		// It was stopped, and parts that it did not reach may have the same time as the last one.
		reached = max(since, reached-1)
		err = nil
	}
	return strconv.FormatInt(reached, 10), err
}

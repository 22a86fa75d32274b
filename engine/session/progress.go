package session

import (
	"encoding/json"

	"mesh/engine/internal/store"
)

// Progress reads into a struct what SetProgress last kept for a session. Unlike what a session was told, it outlasts a compaction.
func (l *Log) Progress(session string, progress any) error {
	return readProgress(l.db, session, progress)
}

// Progress is Log.Progress within the transaction. It reports whether there can be any.
func (a *Activity) Progress(progress any) bool {
	if a == nil || a.err != nil {
		return false
	}
	a.err = readProgress(a.tx, a.caller.Session, progress)
	return a.err == nil
}

func readProgress(r store.Reader, session string, progress any) error {
	var data []byte
	scan := func(row store.Row) error { return row.Scan(store.Bytes(&data)) }
	if err := store.Each(r, scan, "SELECT progress FROM sessions WHERE id = ?", session); err != nil {
		return err
	}
	_ = json.Unmarshal(data, progress) // there may be none, or another version's, of which what fits is used
	return nil
}

// SetProgress keeps a struct for the session's next hook. It does not pass the guard, so it must hold no text.
func (a *Activity) SetProgress(progress any) {
	if a == nil || a.err != nil {
		return
	}
	var data []byte
	data, a.err = json.Marshal(progress)
	a.exec("UPDATE sessions SET progress = ? WHERE id = ?", store.Derived(data), a.caller.Session)
}

// HasRecorded reports whether the session has stored a memory. Some hosts do not tell their server of the session, so
// what its agent has stored since it began counts too, unless that is known to be another session's. What capture proposed does not.
func (a *Activity) HasRecorded() bool {
	if a == nil || a.err != nil {
		return false
	}
	const latestEvents = 2000
	var has bool
	has, a.err = store.Value[bool](a.tx, `SELECT TRUE
		FROM (SELECT entity, entity_table, type, replica, author, session, at FROM events ORDER BY clock DESC LIMIT ?3) e
		CROSS JOIN sessions s ON s.id = ?1
		CROSS JOIN memories m ON m.id = e.entity
		WHERE e.entity_table = 'memories' AND e.replica = (SELECT id FROM replica)
			AND (e.type = 'created' AND m.source IS NULL OR e.type = 'reinforced')
			AND (e.session = s.id OR e.author = s.agent AND e.at >= s.started_at AND s.started_at > ?2
				AND e.session NOT IN (SELECT id FROM sessions))
		LIMIT 1`, a.caller.Session, a.expiry(), latestEvents)
	return has
}

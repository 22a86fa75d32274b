// Package callnote lets a hook tell the MCP server where a tool call comes from, in a host that tells only its hooks.
// Cline is one: it may run one server for all its projects, and gives it neither roots nor a session.
package callnote

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Note is the origin of a call.
type Note struct {
	Dir     string `json:"dir"`
	Session string `json:"session"`
	// IsContested is set if the same call was waiting in another folder too. Dir is then that of the last.
	IsContested bool `json:"contested,omitempty"`
}

// lifetime is long, since the person may be asked to approve the call after its hook has run.
const lifetime = 24 * time.Hour

// Call is a use of one of Mesh's tools.
type Call struct {
	Tool      string
	Arguments json.RawMessage
}

// Leave keeps a note of a call under Mesh's data folder, and clears away those whose call never came.
func Leave(home string, call Call, note Note) error {
	path := call.path(home)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	removeOld(filepath.Dir(path))
	if earlier, found := read(path); found {
		note.IsContested = earlier.IsContested || earlier.Dir != note.Dir
	}
	data, _ := json.Marshal(note) // strings and flags always marshal
	return os.WriteFile(path, data, 0o600)
}

// Take finds the note of a call, and removes it. One that is contested stays, since the other call may yet come.
func Take(home string, call Call) (note Note, found bool) {
	path := call.path(home)
	note, found = read(path)
	if !note.IsContested {
		_ = os.Remove(path) // it also runs out by itself
	}
	return note, found
}

func read(path string) (note Note, found bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Note{}, false
	}
	err = json.Unmarshal(data, &note)
	return note, err == nil
}

func removeOld(folder string) {
	entries, _ := os.ReadDir(folder) // the write that follows reports what is wrong
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// path tells calls apart by a hash that is too short to give their text away.
// A hook gets each argument as a string, so 5 and "5" are the same.
func (c Call) path(home string) string {
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(c.Arguments, &arguments) // there may be none

	sum := sha256.New()
	fmt.Fprintf(sum, "%q", c.Tool)
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		text := string(arguments[name])
		_ = json.Unmarshal(arguments[name], &text) // any other value stays as it was written
		fmt.Fprintf(sum, "%q%q", name, text)
	}
	return filepath.Join(home, "run", "calls", fmt.Sprintf("%x", sum.Sum(nil)[:3]))
}

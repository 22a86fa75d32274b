package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/project"
)

const noProjectWarning = "Mesh found no project for this call, since its server was started outside any, so it used the namespace shared. " +
	"If you are working in a repository, this is not that repository's memory: repeat the call with `namespace` set to the one " +
	"that the brief or `mesh status` there shows, and tell the user"

// warnOfNoProject adds a warning to a reply from the shared namespace, if nobody asked for that one.
// Every write gets it, but only the first read, since a chat may rightly be in no project.
func (who *identity) warnOfNoProject(reply []byte, effect project.Effect, c caller.Caller, arguments json.RawMessage) []byte {
	named := cmp.Or(gjson.GetBytes(arguments, "namespace").Str, c.Namespace, who.engine.Settings.Namespace)
	if named != "" || gjson.GetBytes(reply, "namespace").Str != config.Shared {
		return reply
	}
	wasWarned := who.warned.Swap(true)
	if wasWarned && effect == project.Reads {
		return reply
	}
	return withWarning(reply, noProjectWarning)
}

// withWarning puts a warning first in a reply, which is an object with some fields.
func withWarning(reply []byte, warning string) []byte {
	quoted, _ := json.Marshal(warning) // a string always marshals
	if others := gjson.GetBytes(reply, "warnings"); len(others.Array()) > 0 {
		start := others.Index + len("[")
		return slices.Concat(reply[:start], quoted, []byte(","), reply[start:])
	}
	return slices.Concat([]byte(`{"warnings":[`), quoted, []byte("],"), bytes.TrimPrefix(reply, []byte("{")))
}

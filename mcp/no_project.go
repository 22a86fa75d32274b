package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"mesh/engine"
	"mesh/engine/caller"
	"mesh/engine/config"
	"mesh/engine/project"
)

// noProjectWarning names `namespace` only for a tool that lists it, since some hosts drop any other argument.
func noProjectWarning(op engine.Operation) string {
	const finding = "Mesh found no project for this call, since its server was started outside any, so it used the namespace shared. " +
		"If you are working in a repository, this is not that repository's memory: tell the user, and "
	if reachesBeyondProject(op) {
		return finding + "repeat the call with `namespace` set to the one that `mesh status` shows there"
	}
	return finding + "use the `mesh` command in a shell there instead, if you have one"
}

// warnOfNoProject adds a warning to a reply from the shared namespace, if nobody asked for that one.
// Every write gets it, but only the first read, since a chat may rightly be in no project.
func (who *identity) warnOfNoProject(ctx context.Context, reply []byte, op engine.Operation, c caller.Caller, arguments json.RawMessage) []byte {
	named := cmp.Or(gjson.GetBytes(arguments, "namespace").Str, c.Namespace, who.engine.Settings.Namespace)
	if named != "" {
		return reply
	}
	// An error names no namespace, and "there is no task-3" would mislead.
	failedOutside := op.Effect != project.Reads && gjson.GetBytes(reply, "error").Exists() && !who.inProject(ctx, c.Dir)
	if !failedOutside && gjson.GetBytes(reply, "namespace").Str != config.Shared {
		return reply
	}
	wasWarned := who.warned.Swap(true)
	if wasWarned && op.Effect == project.Reads {
		return reply
	}
	return withWarning(reply, noProjectWarning(op))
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

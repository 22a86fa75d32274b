package host

import (
	"encoding/json"
	"regexp"
	"strings"
)

// sessionTools are the tools of Mesh's that act for one session, after a host's prefix.
const sessionTools = "mesh_task_(create|update|complete)|mesh_message|mesh_agents"

// naming is how a pre-tool hook adds the session to a tool's arguments, where the server cannot know it and a model
// may not pass on the one in the brief.
type naming struct {
	tools string // a pattern
	field string // of the answer, for the new arguments
}

// NameSession is what a pre-tool hook prints to add the session to the arguments of a tool that needs it, and else nil.
func (h Host) NameSession(tool, arguments, session string) []byte {
	n := h.Hooks.naming
	if n.tools == "" || session == "" || !strings.HasPrefix(tool, "mcp_") || !regexp.MustCompile("^("+n.tools+")$").MatchString(tool) {
		return nil
	}
	// Gemini CLI's documents say that these are merged with the model's arguments, but they replace them.
	var input map[string]json.RawMessage
	if json.Unmarshal([]byte(arguments), &input) != nil || input == nil {
		return nil
	}
	input["session"], _ = json.Marshal(session) // a string always marshals
	return line(map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": h.Hooks.On[PreTool].Name, n.field: input}})
}

package host

import (
	"encoding/json"
	"regexp"
	"strings"
)

// sessionTools are the tools of Mesh's that act for one session, after a host's prefix.
const sessionTools = "mesh_task_(create|update|complete)|mesh_message|mesh_agents"

// sessionArgument is how a pre-tool hook adds the session to a tool's arguments. It is for a host
// whose server cannot know the session, since a model may not pass on the one in the brief.
type sessionArgument struct {
	tools string // a pattern for the tools that get it
	field string // the key of the new arguments in the hook's output
}

func (a sessionArgument) isFor(tool string) bool {
	return a.tools != "" && strings.HasPrefix(tool, "mcp_") && regexp.MustCompile("^("+a.tools+")$").MatchString(tool)
}

// NameSession is what a pre-tool hook prints to add the session to the arguments of a tool that needs it, and else nil.
func (h Host) NameSession(tool, arguments, session string) []byte {
	if session == "" || !h.Hooks.session.isFor(tool) {
		return nil
	}
	// All arguments are sent back. Gemini CLI's documents say that it merges them with the model's, but it replaces those.
	var input map[string]json.RawMessage
	err := json.Unmarshal([]byte(arguments), &input)
	if err != nil || input == nil {
		return nil
	}
	input["session"], _ = json.Marshal(session) // a string always marshals

	output := map[string]any{"hookEventName": h.Hooks.On[PreTool].Name, h.Hooks.session.field: input} // the key differs by host
	return printed(map[string]any{"hookSpecificOutput": output})
}

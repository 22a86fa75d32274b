package host

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

//go:embed plugin_call.js
var pluginCall string

// pluginSettings comes before a plugin's code, and tells it what to call.
const pluginSettings = `const mesh = %s
const host = %q
const missing = %q
const hooks = %s

`

// pluginStart is what every plugin in JavaScript begins with: the function that calls a hook.
func pluginStart(h Host, binary string, guard bool) string {
	type pluginHook struct {
		Name    string `json:"name"`
		Tools   string `json:"tools,omitempty"`
		Timeout int64  `json:"timeout"`
	}
	hooks := map[Event]pluginHook{}
	for _, call := range h.Calls(guard) {
		hooks[call.Event] = pluginHook{Name: call.Name, Tools: call.Matcher, Timeout: call.Event.Timeout().Milliseconds()}
	}
	binaryJSON, _ := json.Marshal(binary) // strings and numbers always marshal
	hooksJSON, _ := json.Marshal(hooks)
	return fmt.Sprintf(pluginSettings, binaryJSON, h.ID, missingNotice, hooksJSON) + pluginCall + "\n"
}

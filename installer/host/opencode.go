package host

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

func openCode() Host {
	const folder = "~/.config/opencode"
	return Host{
		ID:       "opencode",
		Name:     "OpenCode",
		Programs: []string{"opencode"},
		Signs:    []string{folder},
		Instead:  map[string]string{"opencode.json": "opencode.jsonc", folder + "/opencode.json": folder + "/opencode.jsonc"},
		Server: Entry{
			User:    folder + "/opencode.json",
			Project: "opencode.json",
			Key:     "mcp.mesh",
			Switch:  "enabled",
			Env:     "environment",
			Launch:  []Setting{{"type", "local"}, {"command", []string{"mesh", "server"}}},
		},
		Skills: []string{".agents/skills", ".claude/skills", "~/.agents/skills", "~/.claude/skills"},
		// It runs no commands on events. The plugin does, and speaks to Mesh as Claude Code would.
		Hooks: Hooks{
			File:    folder + "/plugins",
			Shell:   "bash",
			scripts: openCodePlugin,
			deny:    claudeDenial,
			On: map[Event]Hook{
				SessionStart:  {Name: "SessionStart", output: claudeContext},
				SubagentStart: {Name: "SubagentStart", output: claudeContext},
				Prompt:        {Name: "UserPromptSubmit", output: claudeContext},
				PreTool:       {Name: "PreToolUse", Matcher: "read|edit|write|apply_patch", output: claudeContext},
				PostTool:      {Name: "PostToolUse", Matcher: "edit|write|apply_patch|bash|plan_exit|question", output: claudeContext},
				Stop:          {Name: "Stop", output: claudeContext},
				Idle:          {Name: "Stop", output: claudeContext},
				SessionEnd:    {Name: "SessionEnd"},
			},
		},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: "CLAUDE.md", HiddenBy: []string{"AGENTS.md"}},
			create(folder + "/AGENTS.md"),
			{Path: "~/.claude/CLAUDE.md", HiddenBy: []string{folder + "/AGENTS.md"}},
		},
	}
}

var (
	//go:embed opencode/call.js
	pluginCall string
	//go:embed opencode/lifecycle.js
	pluginLifecycle string
	//go:embed opencode/guard.js
	pluginGuard string
)

// pluginSettings comes before the plugin's code, and tells it what to call.
const pluginSettings = `const mesh = %s
const missing = %q
const hooks = %s
const sessionTools = /^mesh_(%s)$/

`

func openCodePlugin(h Host, binary string, _ func(Call) string, guard bool) []Script {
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
	common := fmt.Sprintf(pluginSettings, binaryJSON, missingNotice, hooksJSON, sessionTools) + pluginCall + "\n"

	if guard {
		return []Script{{Name: "mesh-guard.js", Comment: "//", Body: common + pluginGuard}}
	}
	return []Script{{Name: "mesh.js", Comment: "//", Body: common + pluginLifecycle}}
}

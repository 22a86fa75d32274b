package host

import (
	_ "embed"
	"encoding/json"
	"fmt"
)

func openCode() Host {
	const folder = "~/.config/opencode"
	return Host{
		ID: "opencode", Name: "OpenCode", Programs: []string{"opencode"}, Signs: []string{folder},
		Instead: map[string]string{"opencode.json": "opencode.jsonc", folder + "/opencode.json": folder + "/opencode.jsonc"},
		Server: Entry{
			User: folder + "/opencode.json", Project: "opencode.json", Key: "mcp.mesh", Switch: "enabled", Env: "environment",
			Launch: []Setting{{"type", "local"}, {"command", []string{"mesh", "server"}}},
		},
		Skills: []string{".agents/skills", ".claude/skills", "~/.agents/skills", "~/.claude/skills"},
		// It runs no commands on events. The plugin does, and speaks to Mesh as Claude Code would.
		Hooks: Hooks{
			File: folder + "/plugins", Shell: "bash", scripts: plugin, deny: nestedDenial,
			On: map[Event]Hook{
				SessionStart:  {"SessionStart", "", nested},
				SubagentStart: {"SubagentStart", "", nested},
				Prompt:        {"UserPromptSubmit", "", nested},
				PreTool:       {"PreToolUse", "edit|write|apply_patch", nested},
				PostTool:      {"PostToolUse", "edit|write|apply_patch|plan_exit|question", nested},
				Stop:          {"Stop", "", nested},
				Idle:          {"Stop", "", nested},
				SessionEnd:    {"SessionEnd", "", nil},
			},
		},
		Rules: []RulesFile{
			create("AGENTS.md"), {Path: "CLAUDE.md", HiddenBy: []string{"AGENTS.md"}},
			create(folder + "/AGENTS.md"), {Path: "~/.claude/CLAUDE.md", HiddenBy: []string{folder + "/AGENTS.md"}},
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

func plugin(h Host, binary string, _ func(Call) string, guard bool) []Script {
	type pluginHook struct {
		Name    string `json:"name"`
		Tools   string `json:"tools,omitempty"`
		Timeout int64  `json:"timeout"`
	}
	hooks := map[Event]pluginHook{}
	for _, call := range h.Calls(guard) {
		hooks[call.Event] = pluginHook{call.Name, call.Matcher, call.Event.Timeout().Milliseconds()}
	}
	name, handlers := "mesh.js", pluginLifecycle
	if guard {
		name, handlers = "mesh-guard.js", pluginGuard
	}
	path, _ := json.Marshal(binary) // strings and numbers always marshal
	table, _ := json.Marshal(hooks)
	return []Script{{Name: name, Comment: "//", Body: fmt.Sprintf("const mesh = %s\nconst missing = %q\nconst hooks = %s\nconst sessionTools = /^mesh_(%s)$/\n\n%s\n%s", path, missingNotice, table, sessionTools, pluginCall, handlers)}}
}

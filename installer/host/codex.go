package host

import "time"

func codex() Host {
	const edits = "Edit|Write" // Codex's other names for apply_patch
	const user = "~/.codex/config.toml"
	const key = "mcp_servers.mesh"
	command := Setting{"command", "mesh"}
	args := Setting{"args", []string{"server"}}
	return Host{
		ID:       "codex",
		Name:     "Codex",
		Programs: []string{"codex"},
		Signs:    []string{"~/.codex"},
		Moves:    []Move{{Path: "~/.codex", Variable: "CODEX_HOME"}},
		Server: Entry{
			User:    user,
			Project: ".codex/config.toml",
			Key:     key,
			Switch:  "enabled",
			Forward: "env_vars",
			Launch:  []Setting{command, args, {"enabled", true}},
			Options: []Setting{{"env_vars", forwardedVariables()}},
		},
		Visible: []Setting{{"features.code_mode.direct_only_tool_namespaces", []string{"mcp__mesh"}}},
		// Codex merges the two entries. The user's must be whole, and stays off until a project's turns it on.
		Allow: Entry{
			User:    user,
			Key:     key,
			Switch:  "enabled",
			Launch:  []Setting{command, args, {"enabled", false}},
			Options: []Setting{{"default_tools_approval_mode", "approve"}},
		},
		Skills: []string{".agents/skills", "~/.agents/skills"},
		Hooks: Hooks{
			File:   "~/.codex/hooks.json",
			Unit:   time.Second,
			Shell:  "Bash",
			entry:  claudeEntry,
			deny:   claudeDenial,
			Waking: codexWaking(),
			On: map[Event]Hook{
				SessionStart:  {Name: "SessionStart", output: claudeContext},
				SubagentStart: {Name: "SubagentStart", output: claudeContext},
				Prompt:        {Name: "UserPromptSubmit", output: claudeContext},
				PreTool:       {Name: "PreToolUse", Matcher: edits, output: claudeContext},
				PostTool:      {Name: "PostToolUse", Matcher: edits + "|request_user_input", output: claudeContext},
				PostShell:     {Name: "PostToolUse", Matcher: "Bash", output: claudeContext},
				Stop:          {Name: "Stop", output: anotherTurn},
				Idle:          {Name: "Stop"},
				SessionEnd:    {Name: "SessionEnd"},
			},
		},
		Plugin: Plugin{File: user, Key: []string{"plugins", pluginID, "enabled"}},
		Trust: Trust{
			Project: "trust this folder, or it will not read .codex/config.toml",
			Hooks:   "approve Mesh's hooks when it asks at its next start; until then it skips them without a word",
		},
		Rules: []RulesFile{
			{Path: "AGENTS.md", HiddenBy: []string{"AGENTS.override.md"}, Create: true},
			{Path: "AGENTS.override.md"},
			{Path: "~/.codex/AGENTS.md", HiddenBy: []string{"~/.codex/AGENTS.override.md"}, Create: true},
			{Path: "~/.codex/AGENTS.override.md"},
		},
	}
}

// forwardedVariables names the variables that the server reads. Codex drops all that its entry does not name.
func forwardedVariables() []string {
	return []string{
		"MESH_HOME", "MESH_DIR", "MESH_MODELS", "MESH_NAMESPACE", "MESH_AGENT_ID", "MESH_LOCKED_NAMESPACE",
		"MESH_READ_ONLY", "MESH_ENFORCE_AGENT_OWNERSHIP", "MESH_MCP_INCLUDE_PRIVATE", "MESH_BLOCK_PRIVATE_OVERRIDE",
		"MESH_NO_MODEL_DOWNLOAD", "MESH_NO_AUTO_DAEMON", "MESH_DISABLE", "MESH_VAULT_SECRETS", "MESH_PASSPHRASE",
		"MESH_IDLE_UNLOAD_SECONDS", "MESH_MODEL_SHA256", "MESH_TOKENIZER_SHA256",
	}
}

func codexWaking() Waking {
	return Waking{
		handler: handler{Async: true},
		Queue: func(session, notice string) []string {
			return []string{"codex", "queue", "--thread=" + session, "--message=" + notice}
		},
	}
}

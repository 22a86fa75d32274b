package host

import (
	"runtime"
	"time"
)

func copilot() Host {
	const edits = "Edit|Write"
	return Host{
		ID:       "copilot",
		Name:     "Copilot CLI",
		Programs: []string{"copilot"},
		// Its folder is no sign, since VS Code shares it.
		Signs:  []string{"~/.copilot/config.json"},
		Moves:  []Move{{Path: "~/.copilot", Variable: "COPILOT_HOME"}},
		Server: server("~/.copilot/mcp-config.json", ".mcp.json", stdio()),
		Skills: []string{".agents/skills", ".claude/skills", "~/.agents/skills"},
		// Under Claude's names for the events, it sends Claude's payloads.
		Hooks: Hooks{
			File:  "~/.copilot/hooks/mesh.json",
			Top:   []Setting{{"version", 1}},
			Unit:  time.Second,
			Read:  "Read",
			Shell: "Bash",
			entry: copilotEntry,
			deny:  claudeDenial,
			On: map[Event]Hook{
				SessionStart:  {Name: "SessionStart", output: copilotContext},
				SubagentStart: {Name: "SubagentStart", output: copilotContext},
				Prompt:        {Name: "UserPromptSubmit", output: copilotContext},
				PreTool:       {Name: "PreToolUse", Matcher: edits, output: copilotContext},
				PostTool:      {Name: "PostToolUse", Matcher: edits + "|AskUserQuestion|exit_plan_mode", output: copilotContext},
				PostShell:     {Name: "PostToolUse", Matcher: "Bash", output: copilotContext},
				PreCompact:    {Name: "PreCompact"},
				Stop:          {Name: "Stop", output: copilotTurn},
				SessionEnd:    {Name: "SessionEnd"},
			},
		},
		Trust: Trust{Project: "trust this folder, or it will not read .mcp.json"},
		Rules: []RulesFile{
			create("AGENTS.md"),
			{Path: ".github/copilot-instructions.md"},
			{Path: "CLAUDE.md"},
			{Path: "GEMINI.md"},
			{Path: ".claude/rules/mesh.md"},
			copilotInstructions(".github"),
			{Path: "~/.copilot/copilot-instructions.md"},
			copilotInstructions("~/.copilot"),
		},
	}
}

func copilotInstructions(folder string) RulesFile {
	return RulesFile{Path: folder + "/instructions/mesh.instructions.md", Create: true, Head: "---\napplyTo: \"**\"\n---\n"}
}

func copilotEntry(hook Hook, command string, timeout int64) ([]string, any) {
	type entry struct {
		Type       string `json:"type"`
		Matcher    string `json:"matcher,omitempty"`
		Bash       string `json:"bash,omitempty"`
		PowerShell string `json:"powershell,omitempty"`
		Timeout    int64  `json:"timeoutSec"`
	}
	item := entry{Type: "command", Matcher: hook.Matcher, Timeout: timeout}
	if runtime.GOOS == "windows" {
		item.PowerShell = command
	} else {
		item.Bash = command
	}
	return []string{"hooks", hook.Name}, item
}

// copilotContext gives the text twice, for the two hosts that run these hooks.
// Copilot CLI takes the first at most events, and VS Code the second.
func copilotContext(event, text string) any {
	type output struct {
		Text     string             `json:"additionalContext"`
		Specific hookSpecificOutput `json:"hookSpecificOutput"`
	}
	return output{Text: text, Specific: hookSpecificOutput{Event: event, Text: text}}
}

// copilotTurn asks for another turn twice, likewise.
func copilotTurn(event, text string) any {
	type specific struct {
		Event string `json:"hookEventName"`
		decision
	}
	type output struct {
		decision
		Specific specific `json:"hookSpecificOutput"`
	}
	block := decision{Decision: "block", Reason: text}
	return output{decision: block, Specific: specific{Event: event, decision: block}}
}

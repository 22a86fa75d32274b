package host

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestWhatHooksPrint(t *testing.T) {
	const nested = `"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"a\nb"}`
	const denied = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`
	for id, want := range map[string][2]string{
		"claude-code": {"{" + nested + "}", denied},
		"codex":       {"{" + nested + "}", denied},
		"opencode":    {"{" + nested + "}", denied},
		"gemini-cli":  {"{" + nested + "}", `{"decision":"deny","reason":"no"}`},
		"copilot":     {`{"additionalContext":"a\nb",` + nested + "}", denied},
		"cursor":      {`{"additional_context":"a\nb"}`, `{"permission":"deny","agent_message":"no"}`},
		"antigravity": {`{"injectSteps":[{"userMessage":"a\nb"}]}`, ""},
		"amp":         {"{" + nested + "}", ""},
		"cline":       {`{"cancel":false,"contextModification":"a\nb"}`, ""},
		"kiro":        {"a\nb", ""},
		"zed":         {"", ""},
	} {
		h, _ := Lookup(id)
		if got := [2]string{strings.TrimSpace(string(h.Output(h.BriefEvent(), "a\nb"))), strings.TrimSpace(string(h.Deny("no")))}; got != want {
			t.Errorf("%s prints %q", id, got)
		}
	}
}

func TestEveryHostsHooks(t *testing.T) {
	for _, h := range All() {
		if h.Output(SessionStart, "") != nil || h.Output("unknown", "text") != nil || h.Output(SessionEnd, "text") != nil {
			t.Errorf("%s prints when there is nothing to say, or nobody to hear it", h.ID)
		}
		if len(h.Hooks.On) > 0 && !IsUser(h.Hooks.File) || h.Allow.Project != "" {
			t.Errorf("%s has a path or a consent in a file that a team commits", h.ID)
		}
		if (len(h.Calls(true)) == 1) != (h.Deny("no") != nil) {
			t.Errorf("%s has only one of a guard and a way to deny", h.ID)
		}
		for _, call := range h.Calls(false) {
			afterShell := call.Event == PostShell || call.Event == ToolFailure
			hasMatchers := h.ID != "cline" && h.ID != "amp"
			if (call.Matcher != "") != (hasMatchers && (call.Event == PreTool || call.Event == PostTool || afterShell)) {
				t.Errorf("%s has the matcher %q for %s", h.ID, call.Matcher, call.Event)
			}
			onShell := call.Matcher != "" && regexp.MustCompile(call.Matcher).MatchString(strings.Trim(h.Hooks.Shell, "^$"))
			oneHookForAllTools := h.ID == "gemini-cli" || h.ID == "opencode"
			if onShell != (afterShell || oneHookForAllTools && call.Event == PostTool && call.Matcher != h.Hooks.Read) {
				t.Errorf("%s: whether %s runs for the shell is %t", h.ID, call.Event, onShell)
			}
		}
	}
}

// Codex skips a hook whose entry has changed, until the person approves it again.
func TestEntriesStayAsTheyAre(t *testing.T) {
	for id, want := range map[string]string{
		"codex": `[["hooks","SessionStart"],{"hooks":[{"type":"command","command":"hook codex session-start","timeout":10}]}]
[["hooks","SubagentStart"],{"hooks":[{"type":"command","command":"hook codex subagent-start","timeout":10}]}]
[["hooks","UserPromptSubmit"],{"hooks":[{"type":"command","command":"hook codex prompt","timeout":5}]}]
[["hooks","PreToolUse"],{"matcher":"Edit|Write","hooks":[{"type":"command","command":"hook codex pre-tool","timeout":5}]}]
[["hooks","PostToolUse"],{"matcher":"Edit|Write|request_user_input","hooks":[{"type":"command","command":"hook codex post-tool","timeout":5}]}]
[["hooks","PostToolUse"],{"matcher":"Bash","hooks":[{"type":"command","command":"hook codex post-shell","timeout":5}]}]
[["hooks","Stop"],{"hooks":[{"type":"command","command":"hook codex stop","timeout":10}]}]
[["hooks","Stop"],{"hooks":[{"type":"command","command":"hook codex idle $PPID","timeout":86400,"async":true}]}]
[["hooks","SessionEnd"],{"hooks":[{"type":"command","command":"hook codex session-end","timeout":3}]}]
[["hooks","PreToolUse"],{"matcher":"Bash","hooks":[{"type":"command","command":"hook codex pre-tool --guard","timeout":5}]}]
`,
		"gemini-cli": `[["hooks","SessionStart"],{"hooks":[{"type":"command","command":"hook gemini-cli session-start","timeout":10000}]}]`,
	} {
		h, _ := Lookup(id)
		var got strings.Builder
		for _, call := range append(h.Calls(false), h.Calls(true)...) {
			list, item := h.HookEntry(call, call.Args)
			if err := json.NewEncoder(&got).Encode([]any{list, item}); err != nil {
				t.Fatal(err)
			}
		}
		if !strings.HasPrefix(got.String(), want) {
			t.Errorf("%s has:\n%s", id, &got)
		}
	}
}

func TestVariablesMoveFolders(t *testing.T) {
	env := map[string]string{"CLAUDE_CONFIG_DIR": "/c", "GEMINI_CLI_HOME": "/g", "XDG_CONFIG_HOME": "/x", "COPILOT_HOME": "~/p"}
	for id, want := range map[string]string{
		"claude-code": "/c/.claude.json", "gemini-cli": "/g/.gemini/settings.json", "opencode": "/x/opencode/opencode.json",
		"copilot": "/home/p/mcp-config.json", "antigravity": "/home/.gemini/config/mcp_config.json",
	} {
		h, _ := Lookup(id)
		if got := h.UserPath(h.Server.User, "/home", func(name string) string { return env[name] }); got != want {
			t.Errorf("%s reads %s", id, got)
		}
	}
}

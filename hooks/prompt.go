package hooks

import (
	"cmp"
	"slices"
	"strings"
)

// maxBlocks bounds the work on a prompt that is made of them.
const maxBlocks = 100

// prompt is what the person typed, without the blocks that a host puts before or after it. It is "" if a machine wrote it all.
func (p payload) prompt() string {
	prompt := strings.TrimSpace(cmp.Or(p.Prompt, p.Submitted.Prompt))
	for range maxBlocks {
		rest := strings.TrimSpace(withoutLastBlock(withoutFirstBlock(prompt)))
		if rest == prompt {
			break
		}
		prompt = rest
	}
	if isNotice(prompt) {
		return ""
	}
	return prompt
}

// isAutomatic reports whether no person sent the prompt. A subagent's comes from its parent.
func (p payload) isAutomatic() bool {
	wasEmptied := p.prompt() == "" && strings.TrimSpace(cmp.Or(p.Prompt, p.Submitted.Prompt)) != "" // a picture alone has no text either
	return p.Subagent != "" || wasEmptied
}

// isNotice knows Mesh's notice of mail, which Gemini CLI and OpenCode send back as a prompt, and the words with which hosts prompt themselves.
func isNotice(prompt string) bool {
	starts := []string{
		"Stop hook feedback:", "Another Claude session sent a message", "[SYSTEM NOTIFICATION", "[Request interrupted by user",
		"This session is being continued from a previous conversation", "[SYSTEM] This run is not complete",
	}
	return strings.Contains(prompt, noticeLead) || // hosts wrap that in words of their own
		slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(prompt, start) })
}

// withoutFirstBlock takes a host's block off the start of a text. One that is never closed takes the whole text.
func withoutFirstBlock(text string) string {
	tag, isTag := strings.CutPrefix(text, "<")
	end := strings.IndexAny(tag, "> \n")
	if !isTag || end < 0 || !isHostTag(tag[:end]) {
		return text
	}
	_, rest, _ := strings.Cut(text, "</"+tag[:end]+">")
	return withoutOutputPointer(rest)
}

// withoutOutputPointer takes off the line that some versions of Claude Code put after a notification, to say where the task's output is.
func withoutOutputPointer(text string) string {
	line, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.HasPrefix(line, "Read the output file to retrieve the result: ") || strings.HasPrefix(line, "Full transcript available at: ") {
		return rest
	}
	return text
}

// withoutLastBlock takes a host's block off the end of a text.
func withoutLastBlock(text string) string {
	body, isTag := strings.CutSuffix(text, ">")
	closing := strings.LastIndex(body, "</")
	if !isTag || closing < 0 || !isHostTag(body[closing+len("</"):]) {
		return text
	}
	opening := strings.LastIndex(body, "<"+body[closing+len("</"):])
	if opening < 0 {
		return text
	}
	return text[:opening]
}

// isHostTag goes by the hosts' own names, since a person may well paste markup.
func isHostTag(name string) bool {
	const names = "task-notification system-reminder teammate-message cross-session-message " +
		"command-name command-message command-args local-command-stdout local-command-stderr local-command-caveat " +
		"bash-input bash-stdout bash-stderr ide_opened_file ide_selection ide_diagnostics " + // Claude Code
		"subagent_notification agent_message_board_notification codex_internal_context environment_context " +
		"turn_aborted user_shell_command user_action hook_prompt " + // Codex
		"hook_context system_notification system_reminder environment_details" // Gemini CLI, Copilot CLI, Cursor and Cline
	return slices.Contains(strings.Fields(names), name)
}

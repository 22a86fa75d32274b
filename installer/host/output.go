package host

import "encoding/json"

// outputFormat wraps text for an event of the given name. A string is printed as it is, anything else as JSON.
type outputFormat func(event, text string) any

// Output is what a hook prints so that text reaches the model. It is nil when there is no text, or
// the host takes none at that event. At Stop it makes the agent take another turn.
func (h Host) Output(event Event, text string) []byte {
	hook := h.Hooks.On[event]
	if hook.output == nil || text == "" {
		return nil
	}
	return printed(hook.output(hook.Name, text))
}

// Notice is Output for a word of trouble, which comes again each time that the hook runs.
func (h Host) Notice(event Event, text string) []byte {
	if hook := h.Hooks.On[event]; hook.notice != nil {
		return printed(hook.notice(hook.Name, text))
	}
	return h.Output(event, text)
}

// Deny is what a pre-tool hook prints to stop the tool and tell the model why. It is nil if the host has no way.
func (h Host) Deny(reason string) []byte {
	if h.Hooks.deny == nil {
		return nil
	}
	return printed(h.Hooks.deny(reason))
}

func printed(value any) []byte {
	if text, isText := value.(string); isText {
		return []byte(text + "\n")
	}
	out, _ := json.Marshal(value) // structs of strings always marshal
	return append(out, '\n')
}

func plainText(_, text string) any { return text }

// claudeOutput is what Claude Code reads from a hook, and several hosts after it.
// It has no other key, because Codex fails a hook that prints one it does not know.
type claudeOutput struct {
	Specific hookSpecificOutput `json:"hookSpecificOutput"`
}

type hookSpecificOutput struct {
	Event    string `json:"hookEventName"`
	Text     string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

func claudeContext(event, text string) any {
	return claudeOutput{hookSpecificOutput{Event: event, Text: text}}
}

func claudeDenial(reason string) any {
	return claudeOutput{hookSpecificOutput{Event: "PreToolUse", Decision: "deny", Reason: reason}}
}

type decision struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

// anotherTurn keeps the agent from stopping, and gives it text to act on.
func anotherTurn(_, text string) any { return decision{Decision: "block", Reason: text} }

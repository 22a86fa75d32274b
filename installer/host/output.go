package host

import "encoding/json"

// shape wraps text for an event of the given name. A string is printed bare, anything else as JSON.
type shape func(event, text string) any

// Output is what a hook prints so that text reaches the model. It is nil when there is no text, or
// the host takes none at that event. At Stop it makes the agent take another turn.
func (h Host) Output(event Event, text string) []byte {
	hook := h.Hooks.On[event]
	if hook.shape == nil || text == "" {
		return nil
	}
	return line(hook.shape(hook.Name, text))
}

// Deny is what a pre-tool hook prints to stop the tool and tell the model why. It is nil if the host has no way.
func (h Host) Deny(reason string) []byte {
	if h.Hooks.deny == nil {
		return nil
	}
	return line(h.Hooks.deny(reason))
}

func line(value any) []byte {
	if text, bare := value.(string); bare {
		return []byte(text + "\n")
	}
	out, _ := json.Marshal(value) // structs of strings always marshal
	return append(out, '\n')
}

type specific struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext,omitempty"`
	permission
}

type permission struct {
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// nesting has no other key, because Codex fails a hook that prints one it does not know.
type nesting struct {
	Specific specific `json:"hookSpecificOutput"`
}

func bare(_, text string) any { return text }

func nested(event, text string) any { return nesting{specific{Event: event, Text: text}} }

func nestedDenial(reason string) any {
	return nesting{specific{Event: "PreToolUse", permission: permission{"deny", reason}}}
}

type decision struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func anotherTurn(_, text string) any { return decision{"block", text} }

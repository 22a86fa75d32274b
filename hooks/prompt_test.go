package hooks

import "testing"

func TestWhatOfAPromptAPersonTyped(t *testing.T) {
	for sent, want := range map[string]string{
		"<task-notification>a</task-notification>\nFull transcript available at: /tmp/b0.output\ngo on": "go on",
		"/ship the cart":                       "/ship the cart",
		"<my-button>Pay</my-button> is grey":   "<my-button>Pay</my-button> is grey",
		"why is <system-reminder> in the log?": "why is <system-reminder> in the log?",
		"Mesh: what does mesh_learn store?":    "Mesh: what does mesh_learn store?",
		"<hook_context>brief</hook_context>\n<ide_opened_file>a.go</ide_opened_file>fix it\n<system-reminder>x</system-reminder>": "fix it",

		"<task-notification>\n<task-id>b0</task-id>\n<status>completed</status>\n</task-notification>": "",
		"<command-message>ship</command-message>\n<command-name>/ship</command-name>":                  "",
		`<teammate-message teammate_id="a">no, that is wrong</teammate-message>`:                       "",
		"<system-reminder>cut short": "",
		"<task-notification>a</task-notification>\nRead the output file to retrieve the result: /tmp/b0.output": "",
		"A hook says: " + noticeLead + ": message 12.":                                                          "",
	} {
		p := payload{Prompt: sent}
		if p.prompt() != want || p.isAutomatic() != (want == "") {
			t.Errorf("%q: got %q, automatic %t", sent, p.prompt(), p.isAutomatic())
		}
	}
	if p := (payload{Prompt: "Find the cart", Subagent: "explore"}); !p.isAutomatic() || p.prompt() == "" {
		t.Error("a subagent's task is a prompt, though no person's")
	}
}

package host

import "time"

func antigravity() Host {
	const folder = "~/.gemini/config"
	return Host{
		ID:       "antigravity",
		Name:     "Antigravity",
		Programs: []string{"antigravity", "agy"},
		Signs:    []string{folder, "~/.gemini/antigravity", "~/.gemini/antigravity-cli", "~/.gemini/antigravity-ide"},
		Server:   server(folder+"/mcp_config.json", ".agents/mcp_config.json"),
		Skills:   []string{".agents/skills", folder + "/skills"},
		// Its CLI drops tool hooks, and takes text only before a model call. Those count from invocationNum 0.
		Hooks: Hooks{
			File:         folder + "/hooks.json",
			Unit:         time.Second,
			BreaksQuotes: true,
			RepeatsStart: true,
			entry: func(hook Hook, command string, timeout int64) ([]string, any) {
				return []string{"mesh", hook.Name}, handler{Type: "command", Command: command, Timeout: timeout}
			},
			On: map[Event]Hook{
				SessionStart: {Name: "PreInvocation", output: antigravityContext, notice: antigravityNotice},
				Stop:         {Name: "Stop", output: func(_, text string) any { return decision{Decision: "continue", Reason: text} }},
			},
		},
		Rules: []RulesFile{
			{Path: "GEMINI.md"},
			{Path: ".agents/rules/mesh.md", Create: true, Head: alwaysOn},
			create("~/.gemini/GEMINI.md"),
		},
	}
}

type antigravityOutput struct {
	Steps []antigravityStep `json:"injectSteps"`
}

type antigravityStep struct {
	Lasting string `json:"userMessage,omitempty"`
	Passing string `json:"ephemeralMessage,omitempty"` // gone after one call of the model
}

func antigravityContext(_, text string) any {
	return antigravityOutput{Steps: []antigravityStep{{Lasting: text}}}
}

func antigravityNotice(_, text string) any {
	return antigravityOutput{Steps: []antigravityStep{{Passing: text}}}
}

package hooks

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"mesh/engine/callnote"
)

// clineFields are the parts of a payload that only Cline has.
type clineFields struct {
	Session struct {
		Root string `json:"rootSessionId"`
	} `json:"sessionContext"` // only from its CLI
	Before clineTool `json:"preToolUse"`
	After  clineTool `json:"postToolUse"`

	// Its CLI gives the answer in the first of these, and its extension in the second.
	EndedTurn struct{ OutputText string }                    `json:"turn"`
	Completed struct{ TaskMetadata struct{ Result string } } `json:"taskComplete"`
}

// clineTool is a tool's use. An argument or result that is no string comes as JSON inside one.
type clineTool struct {
	Name       string          `json:"toolName"`
	Parameters json.RawMessage `json:"parameters"`
	Result     string          `json:"result"`
}

// adoptCline copies Cline's fields to where other hosts have them.
func (p *payload) adoptCline() {
	if p.TaskID == "" {
		return
	}
	p.SessionID = p.Session.Root
	if p.Parent == "" { // its main agent has an id too
		p.Subagent = ""
	}
	p.LastMessage = cmp.Or(p.EndedTurn.OutputText, p.Completed.TaskMetadata.Result)

	tool := p.Before
	if p.After.Name != "" {
		tool = p.After
	}
	p.Tool = tool.Name
	_ = p.Input.UnmarshalJSON(tool.Parameters) // it never fails
	switch tool.Name {
	case "read_files":
		p.readFiles = tool.list("files", "path")
	case "run_commands":
		p.Input.Command = strings.Join(tool.list("commands", "command"), "\n")
		p.report = tool.commandReport()
	}
}

// list reads an argument whose items are strings, or objects with that string in a field.
func (t clineTool) list(argument, field string) (items []string) {
	for _, item := range gjson.Parse(gjson.GetBytes(t.Parameters, argument).Str).Array() {
		if text := cmp.Or(item.Str, item.Get(field).Str); text != "" {
			items = append(items, text)
		}
	}
	return items
}

// commandReport has the output of the commands that failed, or else of all. The extension passes on no output.
func (t clineTool) commandReport() report {
	var runs []struct {
		Result, Error string
		Success       bool
	}
	_ = json.Unmarshal([]byte(t.Result), &runs)
	var r report
	for _, run := range runs {
		r.ToolResponse.text = joinLines(r.ToolResponse.text, run.Result)
		if !run.Success {
			r.Error = joinLines(r.Error, cmp.Or(run.Result, run.Error))
		}
	}
	return r
}

// noteMeshCall tells the server where the call that Cline is about to make comes from.
func (h *handler) noteMeshCall() error {
	tool, isMesh := strings.CutPrefix(h.Before.Name, "mesh__")
	if !isMesh {
		return nil
	}
	call := callnote.Call{Tool: tool, Arguments: h.Before.Parameters}
	return callnote.Leave(h.engine.Settings.Home, call, callnote.Note{Dir: h.caller.Dir, Session: h.caller.Session})
}

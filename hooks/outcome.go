package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"mesh/engine/failure"
)

// report is the part of a payload that says how a tool's run ended. No two hosts agree on it.
type report struct {
	Error        string     `json:"error"`         // Claude Code, in its event for a failure
	ErrorMessage string     `json:"error_message"` // Cursor, likewise
	Interrupted  bool       `json:"is_interrupt"`
	ExitCode     *int       `json:"exit_code"` // from Mesh's plugin for OpenCode
	Turn         string     `json:"turn_id"`   // only Codex has one
	ToolResponse toolResult `json:"tool_response"`
	Result       toolResult `json:"tool_result"`
	CamelResult  toolResult `json:"toolResult"`
	CursorResult toolResult `json:"tool_output"`
}

// toolResult is what a tool gave, as an object or as text.
type toolResult struct {
	Stdout       *string `json:"stdout"` // Claude Code and Cursor
	Stderr       string  `json:"stderr"`
	ExitCode     *int    `json:"exitCode"` // Cursor
	Gemini       string  `json:"llmContent"`
	Copilot      string  `json:"text_result_for_llm"`
	CamelCopilot string  `json:"textResultForLlm"`
	Success      *bool   `json:"success"` // Windsurf, with the next two
	Output       string  `json:"output"`
	Error        string  `json:"error"`

	text string // Codex, OpenCode and VS Code
}

func (r *toolResult) UnmarshalJSON(data []byte) error {
	type fields toolResult
	if json.Unmarshal(data, &r.text) != nil {
		_ = json.Unmarshal(data, (*fields)(r)) // an error from here would end the reading of the payload
	}
	return nil
}

// outcome is how a shell command ended.
type outcome struct {
	output string
	failed bool
}

// failed reports whether the tool was a shell command, and it failed. One that the person broke off has not.
func (p payload) failed() bool { return p.outcome.failed }

// output is what a shell command printed, as far as the host passes it on, without the host's remarks on how it ended.
func (p payload) output() string { return p.outcome.output }

// readOutcome goes by the exit code. Where that is unknown, or is only that of a later step such as `| tail`, it goes by the output.
func (p payload) readOutcome() outcome {
	if !p.isShell() {
		return outcome{}
	}
	output, code := p.outputAndCode()
	if p.Interrupted || code > 0 {
		return outcome{output: output, failed: !p.Interrupted}
	}
	command := shellCommand{text: p.command()}
	isUnsure := code == unknownCode || command.hidesFailure()
	return outcome{output: output, failed: isUnsure && !command.onlyReads() && failure.IsShown(output)}
}

const unknownCode = -1

// outputAndCode gives the code 1 for a failure that comes without one.
func (p payload) outputAndCode() (output string, code int) {
	if message := cmp.Or(p.Error, p.ErrorMessage); message != "" {
		if strings.HasPrefix(message, "Exit code ") {
			_, message, _ = strings.Cut(message, "\n")
		}
		return message, 1
	}

	result := cmp.Or(p.ToolResponse, p.Result, p.CamelResult, p.CursorResult)
	if strings.HasPrefix(p.CursorResult.text, "{") { // an object, written into a string
		_ = result.UnmarshalJSON([]byte(result.text)) // it never fails
	}
	copilot := cmp.Or(result.Copilot, result.CamelCopilot)
	switch {
	case result.Stdout != nil:
		return joinLines(*result.Stdout, result.Stderr), codeOr(result.ExitCode, 0)
	case result.Gemini != "":
		return geminiOutput(result.Gemini)
	case copilot != "":
		return copilotOutput(copilot)
	case result.Success != nil && !*result.Success:
		return joinLines(result.Output, result.Error), 1
	case result.Success != nil: // which may only mean that the command was run
		return result.Output, unknownCode
	case p.ExitCode != nil:
		return result.text, codeOr(p.ExitCode, 0)
	case p.Turn != "":
		return result.text, codexCode(p.transcript(), p.ToolUse)
	}
	return result.text, unknownCode
}

func joinLines(first, second string) string { return strings.Trim(first+"\n"+second, "\n") }

// codeOr makes a code positive, since Windows has negative ones.
func codeOr(code *int, absent int) int {
	if code == nil {
		return absent
	}
	return max(*code, -*code)
}

// geminiOutput takes Gemini CLI's remarks off the end of an output. They have an exit code only if it is not 0.
func geminiOutput(text string) (output string, code int) {
	text = strings.TrimPrefix(text, "<untrusted_context>\n")
	text = strings.TrimSuffix(text, "\n</untrusted_context>")
	for {
		end := strings.LastIndexByte(text, '\n')
		name, value, _ := strings.Cut(text[end+1:], ": ")
		isRemark := name == "Exit Code" || name == "Signal" || name == "Background PIDs" || name == "Process Group PGID"
		if end < 0 || !isRemark {
			break
		}
		if name == "Exit Code" {
			code = parseCode(value)
		}
		text = text[:end]
	}
	return strings.TrimPrefix(strings.TrimPrefix(text, "Output: "), "(empty)"), code
}

// copilotOutput takes off a last line such as "<shellId: 0 completed with exit code 2>".
func copilotOutput(text string) (output string, code int) {
	end := strings.LastIndexByte(text, '\n')
	_, value, found := strings.Cut(text[end+1:], " with exit code ")
	if !found {
		return text, unknownCode
	}
	code = parseCode(strings.TrimSuffix(value, ">"))
	output = text[:max(end, 0)]
	if code != 0 {
		output = cmp.Or(copilotSaved(output), output)
	}
	return output, code
}

// copilotSaved reads the end of a long output, of which Copilot CLI passes on only the first few lines and the file that it is in.
func copilotSaved(output string) string {
	const end = 48 << 10
	remark, _, _ := strings.Cut(output, "\n")
	_, file, found := strings.Cut(remark, "Saved to: ")
	if !found || !strings.HasPrefix(remark, "Output too large") || !strings.Contains(filepath.Base(file), "copilot-tool-output") {
		return ""
	}
	return string(fileEnd(file, end))
}

func parseCode(text string) int {
	code, err := strconv.Atoi(text)
	if err != nil {
		return unknownCode
	}
	return codeOr(&code, 0)
}

// codexCode finds a command's exit code in Codex's transcript, since its hooks are told only the output.
// The row is among the last, but holds the whole output, so it may be long.
func codexCode(transcript, toolUse string) int {
	item := []byte(`"type":"CommandExecution","id":` + strconv.Quote(toolUse))
	for _, size := range []int64{64 << 10, 2 << 20} {
		rows := fileEnd(transcript, size)
		_, row, found := bytes.Cut(rows, item)
		row, _, _ = bytes.Cut(row, []byte("\n"))
		_, value, hasCode := bytes.Cut(row, []byte(`,"exit_code":`)) // within a string, the quotes would be escaped
		if hasCode {
			value, _, _ = bytes.Cut(value, []byte(","))
			return parseCode(string(value))
		}
		if found || int64(len(rows)) < size {
			break
		}
	}
	return unknownCode
}

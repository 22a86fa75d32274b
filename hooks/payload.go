package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mesh/engine/abridge"
	"mesh/engine/caller"
)

// payload is what a host says of an event. Every field is optional, and hosts spell some of them differently.
type payload struct {
	SessionID         string   `json:"session_id"`
	CamelSessionID    string   `json:"sessionId"`
	Conversation      string   `json:"conversation_id"`
	CamelConversation string   `json:"conversationId"`
	TaskID            string   `json:"taskId"`
	Subagent          string   `json:"agent_id"`
	Parent            string   `json:"parent_agent_id"`
	Dir               string   `json:"cwd"`
	Roots             []string `json:"workspace_roots"`
	CamelRoots        []string `json:"workspaceRoots"`
	Paths             []string `json:"workspacePaths"`
	CursorVersion     string   `json:"cursor_version"`
	Invocation        int      `json:"invocationNum"`

	Source    string                  `json:"source"`
	Status    string                  `json:"status"`
	Prompt    string                  `json:"prompt"`
	Submitted struct{ Prompt string } `json:"userPromptSubmit"`

	Tool      string    `json:"tool_name"`
	CamelTool string    `json:"toolName"`
	Input     toolInput `json:"tool_input"`
	Args      toolInput `json:"toolArgs"`
	ToolUse   string    `json:"tool_use_id"`
	Duration  float64   `json:"duration_ms"` // of the tool's run

	Transcript      string `json:"transcript_path"`
	CamelTranscript string `json:"transcriptPath"`
	LastMessage     string `json:"last_assistant_message"`
	Response        string `json:"prompt_response"`

	Context struct {
		Size float64 `json:"context_window_size"` // in tokens
	} `json:"context_window"`

	report
	clineFields
	readFiles []string // of a tool that reads several
	outcome   outcome
}

type toolInput struct {
	File      string `json:"file_path"`
	CamelFile string `json:"filePath"`
	Path      string `json:"path"`
	Notebook  string `json:"notebook_path"`
	Command   string `json:"command"`
	Patch     string `json:"input"` // VS Code

	// The folder that a command is to run in.
	Workdir          string `json:"workdir"`
	DirPath          string `json:"dir_path"`
	WorkingDirectory string `json:"working_directory"`

	raw string // as the host sent it
}

func (in *toolInput) UnmarshalJSON(data []byte) error {
	type fields toolInput
	in.raw = string(data)
	_ = json.Unmarshal(data, (*fields)(in)) // an error from here would end the reading of the payload
	return nil
}

const (
	// A host may pause for payloadPause, and take payloadWait in all: some never close stdin.
	payloadPause = 500 * time.Millisecond
	payloadWait  = time.Second

	// A string is cut well past the limit of a request, so no tool is handed shortened arguments that it would accept.
	maxPayloadString = 2 << 20
	maxPayload       = 8 << 20
)

func readPayload(stdin io.Reader) payload {
	var p payload
	_ = json.Unmarshal(readObject(stdin), &p) // a field of another type is skipped, and the rest still read
	p.adoptCline()
	p.outcome = p.readOutcome()
	return p
}

// readObject never refuses. Of a payload that is huge or breaks off, it gives what fits and has come.
func readObject(stdin io.Reader) []byte {
	ctx, cancel := context.WithTimeout(context.Background(), payloadWait)
	defer cancel()
	pieces := make(chan []byte)
	go sendPieces(ctx, transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), pieces)

	object := abridge.New(maxPayloadString, maxPayload)
	for more := true; more && !object.Complete(); {
		var piece []byte
		select {
		case piece, more = <-pieces:
			object.Add(piece)
		case <-time.After(payloadPause):
			more = false
		}
	}
	return object.JSON()
}

// sendPieces closes the channel when the input or ctx ends.
func sendPieces(ctx context.Context, input io.Reader, pieces chan<- []byte) {
	defer close(pieces)
	buffer := make([]byte, 32<<10)
	for ctx.Err() == nil {
		n, err := input.Read(buffer)
		select {
		case pieces <- slices.Clone(buffer[:n]):
		case <-ctx.Done():
		}
		if err != nil {
			return
		}
	}
}

func (p payload) session() string {
	if p.isCopilotSubagent() {
		return p.Parent
	}
	return cmp.Or(p.SessionID, p.CamelSessionID, p.Conversation, p.CamelConversation, p.TaskID)
}

func (p payload) dir() string {
	return caller.LocalPath(cmp.Or(slices.Concat([]string{p.Dir}, p.Roots, p.CamelRoots, p.Paths)...))
}

// sender is the host that has sent the payload, if it is one that also runs Claude Code's hooks, and otherwise "".
func (p payload) sender() string {
	switch {
	case p.CursorVersion != "":
		return "cursor"
	case strings.Contains(strings.ToLower(p.Transcript), "github.copilot-chat"): // the folder of VS Code's extension
		return "copilot"
	}
	return ""
}

func (p payload) transcript() string { return cmp.Or(p.Transcript, p.CamelTranscript) }

func (p payload) tool() string { return strings.ToLower(cmp.Or(p.Tool, p.CamelTool)) }

func (p payload) command() string { return cmp.Or(p.Input.Command, p.Args.Command) }

const maxEdited = 100

// edited lists the files that the tool writes, as the host names them.
func (p payload) edited() (files []string) {
	if !p.isEdit() {
		return nil
	}
	if file := p.file(); file != "" {
		return []string{file}
	}
	for _, change := range p.changes() {
		if !slices.Contains(files, change.File) {
			files = append(files, change.File)
		}
	}
	return files
}

// file is the one file that the tool is given, if any.
func (p payload) file() string {
	input := cmp.Or(p.Input, p.Args)
	return cmp.Or(input.File, input.CamelFile, input.Path, input.Notebook)
}

// isEdit reports whether the tool's name says that it writes files.
func (p payload) isEdit() bool {
	tool := p.tool()
	verbs := []string{"edit", "write", "create", "replace", "patch", "append"}
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.Contains(tool, verb) })
}

// isShell reports whether the tool runs a command. An edit tool may have one too: its patch, or what it is to do.
// So has VS Code's tool for its own notes.
func (p payload) isShell() bool { return p.command() != "" && !p.isEdit() && p.tool() != "memory" }

// isDecision reports whether the tool is one by which the person approves a plan or answers a question.
func (p payload) isDecision() bool {
	return slices.Contains([]string{"exitplanmode", "exit_plan_mode", "askuserquestion", "ask_user", "request_user_input"}, p.tool())
}

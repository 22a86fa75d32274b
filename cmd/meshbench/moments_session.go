package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"mesh/cmd/internal/scratch"
)

// hookSession stands in for Claude Code in a new project: it runs the hooks that `mesh init` has written to its settings.
// Its methods return what the model would be told.
type hookSession struct {
	scratch.World
	id       string
	hooks    map[string][]hookGroup // by Claude Code's name for the event
	toolUses int
}

type hookGroup struct {
	Matcher string
	Hooks   []struct {
		Command      string
		InBackground bool `json:"asyncRewake"`
	}
}

type hookInput struct {
	Session  string        `json:"session_id"`
	Dir      string        `json:"cwd"`
	Event    string        `json:"hook_event_name"`
	Source   string        `json:"source,omitempty"`
	Prompt   string        `json:"prompt,omitempty"`
	Tool     string        `json:"tool_name,omitempty"`
	Input    hookArguments `json:"tool_input,omitzero"`
	Response hookResponse  `json:"tool_response,omitzero"`
	ToolUse  string        `json:"tool_use_id,omitempty"`
	Error    string        `json:"error,omitempty"`
	Answer   string        `json:"last_assistant_message,omitempty"`
}

type hookArguments struct {
	Command string `json:"command,omitempty"`
	File    string `json:"file_path,omitempty"`
	Old     string `json:"old_string,omitempty"`
	New     string `json:"new_string,omitempty"`
}

type hookResponse struct {
	Stdout string `json:"stdout"`
}

// newHookSession sets a project up in a new folder under root.
func newHookSession(root, mesh string) (*hookSession, error) {
	dir, err := os.MkdirTemp(root, "session")
	if err != nil {
		return nil, err
	}
	world, err := scratch.New(dir, mesh, os.Getenv("MESH_MODELS"))
	if err != nil {
		return nil, err
	}
	if err := world.Commit("README.md", "# Shop\n", "Start the shop"); err != nil {
		return nil, err
	}
	if _, err := world.Run("mesh", "init", "--yes", "--no-watch", "--agents", "claude-code"); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(world.Home, ".claude", "settings.json"))
	if err != nil {
		return nil, err
	}
	var settings struct{ Hooks map[string][]hookGroup }
	if err := json.Unmarshal(data, &settings); err != nil {
		return nil, fmt.Errorf("reading Claude Code's settings: %w", err)
	}
	return &hookSession{World: world, id: "replay", hooks: settings.Hooks}, nil
}

func (s *hookSession) start() (string, error) {
	return s.fire(hookInput{Event: "SessionStart", Source: "startup"})
}

func (s *hookSession) prompt(text string) (string, error) {
	return s.fire(hookInput{Event: "UserPromptSubmit", Prompt: text})
}

func (s *hookSession) stop(answer string) (string, error) {
	return s.fire(hookInput{Event: "Stop", Answer: answer})
}

// turn runs the hooks of a whole turn.
func (s *hookSession) turn(turn transcriptTurn) (during, atStop string, err error) {
	during, err = s.prompt(turn.Prompt)
	if err != nil {
		return "", "", err
	}
	for _, step := range turn.Steps {
		told, err := s.step(step)
		if err != nil {
			return "", "", err
		}
		during += told
	}
	if turn.Answer == "" { // the person broke the turn off, for which there is no hook
		return during, "", nil
	}
	atStop, err = s.stop(turn.Answer)
	return during, atStop, err
}

// step runs the hooks before and after a tool. The tool itself does not run.
func (s *hookSession) step(step transcriptStep) (string, error) {
	s.toolUses++
	in := hookInput{Event: "PreToolUse", ToolUse: fmt.Sprint("toolu_", s.toolUses)}
	switch step.Tool {
	case "shell":
		in.Tool = "Bash"
		in.Input = hookArguments{Command: step.Command}
	case "read":
		in.Tool = "Read"
		in.Input = hookArguments{File: s.inRepo(step.File)}
	case "edit":
		in.Tool = "Edit"
		in.Input = hookArguments{File: s.inRepo(step.File), Old: step.Old, New: step.New}
	default:
		return "", nil
	}
	before, err := s.fire(in)
	if err != nil {
		return "", err
	}

	if step.Failed {
		in.Event = "PostToolUseFailure"
		in.Error = "Exit code 1\n" + step.Output
	} else {
		in.Event = "PostToolUse"
		in.Response.Stdout = step.Output
	}
	after, err := s.fire(in)
	return before + after, err
}

// inRepo moves a path from the machine that a transcript was made on into the project.
func (s *hookSession) inRepo(file string) string {
	return filepath.Join(s.Repo, path.Clean("/"+strings.ReplaceAll(file, `\`, "/")))
}

// fire runs the hooks that Claude Code would wait for at an event.
func (s *hookSession) fire(in hookInput) (told string, err error) {
	in.Session = s.id
	in.Dir = s.Repo
	payload, err := json.Marshal(in)
	if err != nil {
		return "", err
	}
	for _, group := range s.hooks[in.Event] {
		matches, err := regexp.MatchString("^("+group.Matcher+")$", in.Tool)
		if err != nil {
			return "", err
		}
		for _, hook := range group.Hooks {
			if hook.InBackground || group.Matcher != "" && !matches {
				continue
			}
			text, err := s.runHook(hook.Command, payload)
			if err != nil {
				return "", err
			}
			told += text
		}
	}
	return told, nil
}

func (s *hookSession) runHook(command string, payload []byte) (told string, err error) {
	out, err := s.Feed(string(payload), "sh", "-c", command)
	if err != nil || out == "" {
		return "", err
	}
	var output struct {
		Reason   string // for another turn
		Specific struct {
			Text string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	if err := json.Unmarshal([]byte(out), &output); err != nil {
		return "", fmt.Errorf("reading what a hook printed: %w", err)
	}
	return output.Reason + output.Specific.Text, nil
}

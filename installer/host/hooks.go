package host

import (
	"cmp"
	"strings"
	"time"
)

// Event is a moment in a session, named as in `mesh hook <host> <event>`.
type Event string

// The events.
const (
	SessionStart  Event = "session-start" // also after a resume or a compaction, where the host says so
	SubagentStart Event = "subagent-start"
	Prompt        Event = "prompt"
	PreTool       Event = "pre-tool"     // before a file edit; with ReadFlag, a read; with GuardFlag, a shell command
	PostTool      Event = "post-tool"    // after a file edit, an approved plan or an answered question
	PostShell     Event = "post-shell"   // apart from PostTool, whose entries hosts already trust by hash
	ToolFailure   Event = "tool-failure" // in place of PostShell, where a host tells the two apart
	PreCompact    Event = "pre-compact"  // where no SessionStart follows a compaction
	Stop          Event = "stop"
	Idle          Event = "idle" // beside Stop, but in the background: see Waking
	SessionEnd    Event = "session-end"
)

// GuardFlag follows pre-tool in the entry that a person gets by opting into the command guard.
const GuardFlag = "--guard"

// ReadFlag follows the event in the entry for the tool that reads a file. It is an entry apart, so that the others stay as they were.
const ReadFlag = "--read"

// Events lists the events in a session's order.
func Events() []Event {
	return []Event{SessionStart, SubagentStart, Prompt, PreTool, PostTool, PostShell, ToolFailure, PreCompact, Stop, Idle, SessionEnd}
}

// Timeout is how long a host waits for the event's hook. It is part of entries that hosts trust by hash, so it never changes.
func (e Event) Timeout() time.Duration {
	switch e {
	case SessionStart, SubagentStart, Stop:
		return 10 * time.Second
	case Idle:
		return 24 * time.Hour // after which a session counts as gone
	case SessionEnd:
		return 3 * time.Second // the most that Codex allows
	}
	return 5 * time.Second
}

// Hooks is where and how a host runs commands on events. They go in the user's files, since they hold a path.
type Hooks struct {
	File  string // a JSON file, or the folder for Scripts
	On    map[Event]Hook
	Shell string        // the matcher for the shell tool, if a hook can deny it
	Read  string        // the matcher for the tool that reads a file, if that needs an entry
	Top   []Setting     // what the JSON file needs beside its entries
	Unit  time.Duration // of the timeouts in that file

	Waking Waking

	// RepeatsStart says that SessionStart comes with every turn, or more often. The first hook that takes text gives the brief.
	RepeatsStart bool

	BreaksQuotes bool // on Windows, it hands a command's quotes to cmd in a form that cmd cannot read

	// A host has either entry, for an item in a list of File, or scripts.
	entry   func(hook Hook, command string, timeout int64) (list []string, item any)
	scripts func(h Host, binary string, command func(Call) string, guard bool) []Script

	deny         func(reason string) any // the output that stops a tool
	session      sessionArgument
	borrowedFrom string // the host whose hooks these are, if not this one
}

// Hook is one event as a host knows it.
type Hook struct {
	Name    string
	Matcher string // of tool names

	FormerMatcher string // what an earlier Mesh wrote, which is brought up to date

	output outputFormat // nil if the host takes no text there
	notice outputFormat // for a notice of trouble, if that must not stay in the conversation
}

// Call is one way in which a host calls Mesh.
type Call struct {
	Hook
	Event  Event
	Args   string // mesh's arguments
	Ending string // of the shell command, in place of the usual one that hides every failure

	IfMissing string // what to print when no mesh is found
}

// missingNotice goes between single quotes in a shell, and into JSON as it is.
const missingNotice = "Mesh has no brief, because its program has been moved or removed. " +
	"Tell the user to run mesh init with the mesh that they have now, or to take out its hooks."

// Script is a file of code that calls Mesh, for a host that has no list of commands.
type Script struct {
	Name       string
	Comment    string // what starts one
	Head, Body string
}

// Caller is the id under which the host's hooks call Mesh.
func (h Host) Caller() string { return cmp.Or(h.Hooks.borrowedFrom, h.ID) }

// BriefEvent is the event whose hook gives a new session its brief.
func (h Host) BriefEvent() Event {
	if h.Hooks.On[SessionStart].output == nil {
		return PreTool
	}
	return SessionStart
}

// Calls lists the lifecycle hooks, or else the command guard's.
func (h Host) Calls(guard bool) (calls []Call) {
	if guard {
		return h.guardCalls()
	}
	for _, event := range Events() {
		if _, has := h.Hooks.On[event]; !has {
			continue
		}
		call := h.call(event)
		switch event {
		case SessionStart:
			call.IfMissing = strings.TrimSpace(string(h.Notice(event, missingNotice)))
		case Idle:
			call.Args += " $PPID"
			call.Ending = h.Hooks.Waking.ending
		}
		calls = append(calls, call)
	}
	if h.Hooks.Read != "" {
		calls = append(calls, h.readCall())
	}
	return calls
}

// readCall comes before the tool, unless the host takes no text then.
func (h Host) readCall() Call {
	call := h.call(PreTool)
	if call.output == nil {
		call = h.call(PostTool)
	}
	call.Matcher = h.Hooks.Read
	call.Args += " " + ReadFlag
	return call
}

func (h Host) guardCalls() []Call {
	if h.Hooks.Shell == "" {
		return nil
	}
	call := h.call(PreTool)
	call.Matcher = h.Hooks.Shell
	call.Args += " " + GuardFlag
	return []Call{call}
}

func (h Host) call(event Event) Call {
	return Call{Hook: h.Hooks.On[event], Event: event, Args: "hook " + h.Caller() + " " + string(event)}
}

// HookEntry is the item that has the host run a command, and the list in Hooks.File that it joins.
func (h Host) HookEntry(call Call, command string) (list []string, item any) {
	timeout := int64(call.Event.Timeout() / h.Hooks.Unit)
	if call.Event == Idle {
		return h.Hooks.Waking.handler.entry(call.Hook, command, timeout)
	}
	return h.Hooks.entry(call.Hook, command, timeout)
}

// Scripts is empty for a host that takes HookEntry.
func (h Host) Scripts(binary string, command func(Call) string, guard bool) []Script {
	if h.Hooks.scripts == nil || len(h.Calls(guard)) == 0 {
		return nil
	}
	return h.Hooks.scripts(h, binary, command, guard)
}

// handler is the command of one hook, in Claude Code's layout.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int64  `json:"timeout,omitempty"`
	Async   bool   `json:"async,omitempty"`
	Rewake  bool   `json:"asyncRewake,omitempty"`
}

// claudeEntry is Claude Code's layout of a hook, which others have taken up.
func claudeEntry(hook Hook, command string, timeout int64) ([]string, any) {
	return handler{}.entry(hook, command, timeout)
}

// entry is claudeEntry for a handler with options of its own.
func (h handler) entry(hook Hook, command string, timeout int64) ([]string, any) {
	type group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	h.Type = "command"
	h.Command = command
	h.Timeout = timeout
	return []string{"hooks", hook.Name}, group{Matcher: hook.Matcher, Hooks: []handler{h}}
}

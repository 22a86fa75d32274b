//go:build wine && linux

package wintest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mesh/cmd/internal/scratch/expect"
	"mesh/installer/host"
	"mesh/installer/shell"
)

const fact = "The walrus service listens on 7040"

// The commands are those that mesh.exe wrote. One host may use any of the three shells.
func TestEachHostsHookBringsTheBrief(t *testing.T) {
	w := machine.inNewRepository(t, "hooked")
	w.mesh(t, "init", "--yes", "--agents", "all", "--no-watch")
	w.mesh(t, "add", fact)
	drive := w.linuxDrive(t)

	sessions := 0
	for _, h := range host.All() {
		if h.Hooks.Unit == 0 || h.Caller() != h.ID { // it has scripts, another's hooks, or none
			continue
		}
		command := w.sessionStartCommand(t, h)
		bringsTheBrief := func(name string, w wine, program string, args ...string) {
			sessions++
			payload := fmt.Sprintf(`{"session_id":"s%d","source":"startup","invocationNum":0,"cwd":%q}`, sessions, windowsPath(w.Repo))
			expect.Contains(t, fmt.Sprintf("in %s, the output of %s", name, command), w.run(t, payload, program, args...), fact)
		}
		if h.Hooks.BreaksQuotes { // as Wine does with an argument's
			bringsTheBrief("cmd", w, "wine", "cmd", "/c", command)
			continue
		}
		withCommand := w
		withCommand.World = w.With("HOOK=" + command)
		bringsTheBrief("cmd", withCommand, "wine", "cmd", "/c", "%HOOK%")
		onLinux := strings.Replace(command, "Z:", drive, 1)
		bringsTheBrief("PowerShell", w, *powerShellFlag, "-NoProfile", "-Command", onLinux)
		bringsTheBrief("bash", w, "bash", "-c", onLinux)
	}
	if sessions == 0 {
		t.Error("no host has hooks")
	}

	expect.Contains(t, "Devin's settings", w.userFile(t, "AppData/Roaming/devin/config.json"), "hook windsurf session-start")
	expect.Contains(t, "Copilot's hooks", w.userFile(t, ".copilot/hooks/mesh.json"), `"powershell"`)

	// Cline takes no text until its first tool.
	w.runClineScript(t, drive, "TaskStart.ps1", `{"taskId":"t"}`)
	out := w.runClineScript(t, drive, "PreToolUse.ps1", `{"taskId":"t","preToolUse":{"toolName":"read_files"}}`)
	expect.Contains(t, "the output of Cline's script", out, fact)
}

func (w wine) runClineScript(t *testing.T, drive, name, payload string) string {
	t.Helper()
	script := strings.ReplaceAll(w.userFile(t, "Documents/Cline/Hooks/"+name), "Z:", drive)
	expect.NoError(t, os.WriteFile(w.at(name), []byte(script), 0o644))
	return w.run(t, payload, *powerShellFlag, "-NoProfile", "-File", w.at(name))
}

func TestAHookSucceedsInPowerShellWhateverItsPath(t *testing.T) {
	program := filepath.Join(t.TempDir(), "c$", "a `b` “c” #1; d", "mesh")
	command := shell.Portable(program, host.Call{Args: "hook codex stop"})
	inPowerShell := func() string { return machine.run(t, "payload", *powerShellFlag, "-NoProfile", "-Command", command) }

	inPowerShell() // with the program gone
	writeScript(t, program, `echo "$*"; cat; exit 2`)
	if out := inPowerShell(); out != "hook codex stop\npayload" {
		t.Errorf("%s printed %q", command, out)
	}
}

// linuxDrive is a folder that stands for Z: in a Linux shell. Its mesh.exe starts the real one under Wine.
func (w wine) linuxDrive(t *testing.T) string {
	drive := w.at("drive")
	writeScript(t, drive+w.Mesh, "exec wine "+shell.Quote(w.Mesh)+` "$@"`)
	return drive
}

func writeScript(t *testing.T, path, body string) {
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	expect.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
}

// userFile reads a file in the Windows user's profile.
func (w wine) userFile(t *testing.T, name string) string {
	t.Helper()
	users := os.DirFS(w.at("prefix/drive_c/users"))
	found, err := fs.Glob(users, "*/"+name)
	if err != nil || len(found) != 1 {
		t.Fatalf("the profile has no %s", name)
	}
	text, err := fs.ReadFile(users, found[0])
	expect.NoError(t, err)
	return string(text)
}

func (w wine) sessionStartCommand(t *testing.T, h host.Host) (command string) {
	t.Helper()
	file := strings.Replace(strings.TrimPrefix(h.Hooks.File, "~/"), ".config/", "AppData/Roaming/", 1)
	jsonString := regexp.MustCompile(`"(\\.|[^"\\\n])* hook ` + h.ID + ` session-start (\\.|[^"\\\n])*"`)
	if err := json.Unmarshal([]byte(jsonString.FindString(w.userFile(t, file))), &command); err != nil {
		t.Fatalf("%s has no session-start hook: %v", file, err)
	}
	return command
}

// Command git is git.exe for Wine. It runs the machine's own git, and turns paths into the form of Git for Windows.
// Wine can start a Linux program but cannot wait for it or share pipes with it, so the two meet in files.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
	"golang.org/x/sys/windows"
)

// drive is where Wine shows the Linux root.
const drive = "Z:"

func main() {
	code, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "git.exe:", err)
		code = 128
	}
	os.Exit(code)
}

func run(args []string) (code int, err error) {
	dir, err := os.MkdirTemp("", "git-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if err := prepare(dir, args); err != nil {
		return 0, err
	}
	if err := startShell(filepath.Join(dir, "script")); err != nil {
		return 0, err
	}
	code, err = awaitCode(filepath.Join(dir, "code"))
	if err != nil {
		return 0, err
	}

	stdout, outErr := os.ReadFile(filepath.Join(dir, "out"))
	stderr, errErr := os.ReadFile(filepath.Join(dir, "err"))
	if slices.Contains(args, "rev-parse") || slices.Contains(args, "worktree") {
		stdout = regexp.MustCompile(`(?m)^(worktree )?/`).ReplaceAll(stdout, []byte("${1}"+drive+"/"))
	}
	os.Stdout.Write(stdout)
	os.Stderr.Write(stderr)
	return code, errors.Join(outErr, errErr)
}

// prepare writes git's input, and the script that runs it.
func prepare(dir string, args []string) error {
	stdin, _ := io.ReadAll(os.Stdin) // there may be none
	workingFolder, err := os.Getwd()
	if err != nil {
		return err
	}
	command := []string{"env", "-i", "-C", workingFolder, "PATH=/usr/local/bin:/usr/bin:/bin"}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GIT_") || strings.HasPrefix(variable, "HOME=") {
			command = append(command, variable)
		}
	}
	command = slices.Concat(command, []string{"git"}, args)
	for i, word := range command {
		command[i] = forLinux(word)
	}
	script := fmt.Sprintf("cd %s && %s <in >out 2>err\necho $? >draft && mv draft code\n",
		shellquote.Join(forLinux(dir)), shellquote.Join(command...))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "in"), stdin, 0o600),
		os.WriteFile(filepath.Join(dir, "script"), []byte(script), 0o600))
}

// forLinux changes a word that is a path, or ends in one.
func forLinux(word string) string {
	before, path, isPath := strings.Cut(word, drive)
	if !isPath {
		return word
	}
	return before + filepath.ToSlash(path)
}

// startShell does not use os/exec, which needs a handle for the process.
func startShell(script string) error {
	line, err := windows.UTF16PtrFromString(windows.ComposeCommandLine([]string{drive + `\bin\sh`, forLinux(script)}))
	if err != nil {
		return err
	}
	shell, err := windows.UTF16PtrFromString(drive + `\bin\sh`)
	if err != nil {
		return err
	}
	return windows.CreateProcess(shell, line, nil, nil, false, 0, nil, nil, new(windows.StartupInfo), new(windows.ProcessInformation))
}

func awaitCode(path string) (int, error) {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if text, err := os.ReadFile(path); err == nil {
			return strconv.Atoi(strings.TrimSpace(string(text)))
		}
	}
	return 0, errors.New("git did not end")
}

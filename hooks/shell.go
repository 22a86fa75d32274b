package hooks

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"mesh/engine/cmdline"
	"mesh/engine/lazy"
	"mesh/engine/memory"
	"mesh/engine/session"
)

const (
	// hookDelay is how long a host may take from the end of a tool to this hook.
	hookDelay = time.Second
	// quickCommand is the longest that a command may run, and still be taken to have changed files that it does not name.
	// During a longer one, such as a test run, a person may well have saved them.
	quickCommand = 10 * time.Second
)

// afterShell tells of the memories that a shell command has put in doubt, the fixes for its error,
// and the warnings about files that it has shown. Each is worth telling without the others.
func (h *handler) afterShell(ctx context.Context) error {
	if !h.isShell() {
		return nil
	}
	notice, noticeErr := h.commandDoubtNotice(ctx)
	fixes, fixesErr := h.fixes(ctx)
	warnings, warningsErr := h.readWarnings(ctx, filesShown(h.command(), h.commandDir()))
	request, requestErr := h.requestAfterShell()
	h.tell(notice + fixes + warnings + request)
	return errors.Join(noticeErr, fixesErr, warningsErr, requestErr)
}

func (h *handler) commandDoubtNotice(ctx context.Context) (notice string, err error) {
	if !h.tracksDoubts() {
		return "", nil
	}
	doubts, doubtsErr := h.doubtsFromCommand(ctx)
	recordErr := h.recordActivity(func(s *session.Activity) { notice = h.doubtNotice(s, doubts) })
	return notice, errors.Join(doubtsErr, recordErr)
}

func (h *handler) doubtsFromCommand(ctx context.Context) ([]memory.Memory, error) {
	command := shellCommand{text: h.command(), took: time.Duration(h.Duration) * time.Millisecond, ended: time.Now()}
	since, err := h.lastHook()
	if err != nil {
		return nil, err
	}
	if command.took > 0 && command.began().Before(since) { // a hook for another of the session's tools has run meanwhile
		since = command.began()
	}
	changed, err := h.project.WatchedSince(since)
	if err != nil || len(changed) == 0 {
		return nil, err
	}

	// Whoever made these changes, their marks must be in place before the next tool runs.
	h.project.RefreshMemories(ctx)
	written, err := h.writtenBy(command, changed, since)
	if err != nil {
		return nil, err
	}
	marked, err := h.project.MarkedSince(ctx, written, since)
	if !command.commits() {
		marked = slices.DeleteFunc(marked, isCommitted)
	}
	return marked, err
}

// writtenBy picks, of the paths that have changed since a time, those that the command seems to have written.
func (h *handler) writtenBy(command shellCommand, changed []string, since time.Time) (written []string, err error) {
	if command.onlyReads() || command.bringsChanges() {
		return nil, nil
	}
	words := command.words()
	for _, file := range changed {
		isTimed := command.took > 0
		if isTimed && !h.project.ChangedSince(file, command.began().Add(-hookDelay)) {
			continue
		}
		isQuick := isTimed && command.took <= quickCommand
		if !isQuick && !names(words, file) {
			continue
		}
		others, err := h.project.Sessions().ChangesByOthers(h.project.Caller, file)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(others, func(c session.Change) bool { return !c.Elsewhere && c.At.Local().After(since) }) {
			written = append(written, file)
		}
	}
	return written, nil
}

// shellCommand is a command that has just run. Hosts do not say which files it wrote, so that is judged by its words and its time.
type shellCommand struct {
	text  string
	took  time.Duration // zero if the host does not say
	ended time.Time
}

var (
	gitBringing = gitCommand("am|cherry-pick|merge|pull|rebase|reset|stash")
	gitCommit   = gitCommand("commit")
)

func gitCommand(verbs string) func() *regexp.Regexp {
	return lazy.Regexp(`\bgit(\s+-[Cc]\s+\S+|\s+--\S+)*\s+(` + verbs + `)([\s;&|)]|$)`)
}

func (c shellCommand) began() time.Time { return c.ended.Add(-c.took) }

func (c shellCommand) onlyReads() bool {
	calls, ok := cmdline.Calls(c.text)
	return ok && !slices.ContainsFunc(calls, mayWrite)
}

func mayWrite(call cmdline.Call) bool {
	switch call.Program() {
	case "", "cat", "cd", "echo", "grep", "head", "ls", "nl", "pwd", "rg", "tail", "wc":
		return call.WritesFile
	case "sed":
		return call.WritesFile || editsInPlace(call)
	case "git":
		verb, _ := call.Git()
		return call.WritesFile || !slices.Contains([]string{"blame", "diff", "grep", "log", "show", "status"}, verb)
	}
	return true
}

// inPlace is sed's option to change its files, alone or after others as in -Ei.
var inPlace = lazy.Regexp(`^(-[Enrsuz]*[iI]|--in-place)`)

func editsInPlace(call cmdline.Call) bool {
	return call.Program() == "sed" && slices.ContainsFunc(call.Args, inPlace().MatchString)
}

// hidesFailure reports whether the command may end with 0 though a step failed, as `make | tail` and `make; echo done` do.
func (c shellCommand) hidesFailure() bool { return strings.ContainsAny(c.text, "|;\n") }

// bringsChanges reports whether the command has git put work in the tree that may be someone else's.
func (c shellCommand) bringsChanges() bool { return gitBringing().MatchString(c.text) }

func (c shellCommand) commits() bool { return gitCommit().MatchString(c.text) }

// words lists the last part of each of the command's words, as if all were paths.
func (c shellCommand) words() []string {
	words := strings.FieldsFunc(c.text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|<>()'\"`=,", r) })
	for i, word := range words {
		words[i] = path.Base(strings.ReplaceAll(word, `\`, "/"))
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// names reports whether one of some words, or globs, is the name of a file or of a folder that it lies in.
func names(words []string, file string) bool {
	for part := range strings.SplitSeq(file, "/") {
		for _, word := range words {
			if matches, _ := path.Match(word, part); matches || word == part { // a word need not be a valid glob
				return true
			}
		}
	}
	return false
}

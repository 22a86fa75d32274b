package hooks

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mesh/engine/cmdline"
	"mesh/engine/tally"
)

// readWarnings lists the warnings about some files that the agent reads. An edit of them does not bring these again.
func (h *handler) readWarnings(ctx context.Context, files []string) (string, error) {
	paths := h.inProject(files)
	if len(paths) == 0 || !h.acceptsText(h.event) {
		return "", nil
	}
	warnings, err := h.engine.Memories.WarningsFor(ctx, h.project, paths)
	if err != nil {
		return "", err
	}
	return h.remind(tally.FileMemory, fileHeading(paths), warnings)
}

// onRead answers the host's own tool for reading a file.
func (h *handler) onRead(ctx context.Context) error {
	warnings, err := h.readWarnings(ctx, h.filesRead())
	h.tell(warnings)
	return err
}

// isRead reports whether the tool shows the model some files.
func (p payload) isRead() bool { return len(p.filesRead()) > 0 }

func (p payload) filesRead() []string {
	if p.file() != "" && slices.Contains([]string{"read", "read_file", "view"}, p.tool()) {
		return []string{p.file()}
	}
	return p.readFiles[:min(len(p.readFiles), maxRead)]
}

// commandDir is the folder in which a shell command began.
func (h *handler) commandDir() string {
	input := cmp.Or(h.Input, h.payload.Args)
	return below(h.caller.Dir, cmp.Or(input.Workdir, input.DirPath, input.WorkingDirectory))
}

func below(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// maxRead bounds the work on a glob for many files.
const maxRead = 20

// filesShown lists the files that a shell command prints with cat, sed or the like.
func filesShown(command, dir string) (files []string) {
	calls, _ := cmdline.Calls(command) // one that cannot be read has none
	current := dir
	for _, call := range calls {
		if call.Program() == "cd" && len(call.Args) > 1 {
			current = below(current, call.Args[1])
		}
		if !showsFiles(call) {
			continue
		}
		for _, name := range append(call.Args[1:], call.Input) {
			found := filesNamed(below(current, name))
			if len(found) == 0 && current != dir { // Claude Code gives the folder that the command ended in
				found = filesNamed(below(dir, name))
			}
			files = append(files, found...)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	return files[:min(len(files), maxRead)]
}

func showsFiles(call cmdline.Call) bool {
	programs := []string{"cat", "sed", "head", "tail", "nl", "awk", "bat", "less", "more", "get-content", "gc", "type"}
	return slices.Contains(programs, strings.ToLower(call.Program())) && !call.IsSilent && !editsInPlace(call)
}

// filesNamed lists the files that a path or a glob stands for. An option or a script of sed's stands for none.
func filesNamed(name string) []string {
	for _, path := range []string{name, strings.ReplaceAll(name, `\`, "")} { // a backslash parts folders, or else escapes
		if isFile(path) {
			return []string{path}
		}
	}
	matches, _ := filepath.Glob(name) // a word need not be a valid glob
	return slices.DeleteFunc(matches[:min(len(matches), maxRead)], func(path string) bool { return !isFile(path) })
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

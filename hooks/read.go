package hooks

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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
	warnings, err := h.readWarnings(ctx, []string{h.file()})
	h.tell(warnings)
	return err
}

// isRead reports whether the tool shows the model one file.
func (p payload) isRead() bool {
	return p.file() != "" && slices.Contains([]string{"read", "read_file", "view"}, p.tool())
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

// These bound the work on a huge command, or a glob for many files.
const (
	maxReadingCommand = 16 << 10
	maxRead           = 20
)

// filesShown lists the files that a shell command prints with cat, sed or the like.
func filesShown(command, dir string) (files []string) {
	if len(command) > maxReadingCommand {
		return nil
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	current := dir
	for node := range syntax.Preorder(script) {
		words := printingWords(node)
		if len(words) < 2 {
			continue
		}
		if words[0] == "cd" {
			current = below(current, words[1])
		}
		if !showsFiles(words) {
			continue
		}
		for _, name := range words[1:] {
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

// printingWords lists the words of a simple command, and the file that it takes its input from.
// It has none for a command whose output goes to a file.
func printingWords(node syntax.Node) (words []string) {
	statement, isStatement := node.(*syntax.Stmt)
	if !isStatement {
		return nil
	}
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall {
		return nil
	}
	for _, word := range call.Args {
		words = append(words, literal(word.Parts))
	}
	for _, redirect := range statement.Redirs {
		isStdout := redirect.N == nil || redirect.N.Value == "1"
		switch {
		case redirect.Op == syntax.RdrIn:
			words = append(words, literal(redirect.Word.Parts))
		case isStdout && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut):
			return nil
		}
	}
	return words
}

// literal is a word without its quotes, or "" if it has a variable or the like.
func literal(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner := literal(part.Parts)
			if inner == "" {
				return ""
			}
			text.WriteString(inner)
		default:
			return ""
		}
	}
	return text.String()
}

func showsFiles(words []string) bool {
	program := strings.ToLower(filepath.Base(words[0]))
	if program == "sed" {
		editsInPlace := func(word string) bool { return strings.HasPrefix(word, "-i") || strings.HasPrefix(word, "--in-place") }
		return !slices.ContainsFunc(words, editsInPlace)
	}
	return slices.Contains([]string{"cat", "head", "tail", "nl", "awk", "bat", "less", "more", "get-content", "gc", "type"}, program)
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

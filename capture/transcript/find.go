package transcript

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxSearched = 500 // of each host's newest transcripts
	maxLatest   = 5   // of those, how many of the project's are read
)

// Finder finds a project's transcripts.
type Finder struct {
	Root     string
	Belongs  func(dir string) bool // whether a session that ran in dir is the project's
	UserHome string
	Getenv   func(string) string
}

// Latest lists the project's latest transcripts of each host, oldest first. With an error, it still has those of the other hosts.
func (f Finder) Latest(ctx context.Context) ([]Transcript, error) {
	gemini := filepath.Join(cmp.Or(f.Getenv("GEMINI_CLI_HOME"), f.UserHome), ".gemini")
	sessions, err := f.OpenCode() // its error does not stop the search of the other hosts
	found := slices.Concat(sessions,
		f.files(ctx, f.folder("COPILOT_HOME", ".copilot"), "session-state/*/events.jsonl"),
		f.files(ctx, gemini, "tmp/*/chats/session-*.jsonl"),
		f.files(ctx, f.folder("CODEX_HOME", ".codex"), "sessions/*/*/*/rollout-*.jsonl"),
		f.files(ctx, f.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects/"+claudeFolder(f.Root)+"*/*.jsonl"))
	slices.Reverse(found)
	return found, err
}

// OpenCode lists the project's latest sessions in that host, newest first.
func (f Finder) OpenCode() ([]Transcript, error) {
	database := cmp.Or(f.Getenv("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(database) {
		database = filepath.Join(f.folder("XDG_DATA_HOME", ".local/share"), "opencode", database)
	}
	if !isDatabase(database) {
		return nil, nil
	}
	return f.In(database)
}

// In lists the transcripts in a file: itself or, of OpenCode's database, the project's latest sessions.
func (f Finder) In(path string) ([]Transcript, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return nil, fmt.Errorf("there is no file at %s: give a transcript or a text file", path)
	}
	if info.Mode().IsRegular() && isDatabase(path) {
		return f.sessions(path)
	}
	return []Transcript{{Path: path}}, nil
}

// folder is the one that a variable names, or else one in the user's home.
func (f Finder) folder(variable, inHome string) string {
	return cmp.Or(f.Getenv(variable), filepath.Join(f.UserHome, inHome))
}

// claudeFolder matches the start of the names that Claude Code gives to a folder and those below it.
func claudeFolder(dir string) string {
	const maxName = 200
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, dir)
	return name[:min(len(name), maxName)]
}

// files lists the project's latest transcripts among those that match a pattern, newest first.
func (f Finder) files(ctx context.Context, folder, pattern string) (found []Transcript) {
	type datedFile struct {
		path string
		time time.Time
	}
	var all []datedFile
	names, _ := fs.Glob(os.DirFS(folder), pattern) // the pattern is valid
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			all = append(all, datedFile{path, info.ModTime()})
		}
	}
	slices.SortStableFunc(all, func(a, b datedFile) int { return b.time.Compare(a.time) })

	for _, file := range all[:min(len(all), maxSearched)] {
		if len(found) < maxLatest && f.owns(ctx, file.path) {
			found = append(found, Transcript{Path: file.path})
		}
	}
	return found
}

// owns reports whether a transcript is of a session in the project, and not a subagent's.
func (f Finder) owns(ctx context.Context, path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	h := readHeader(ctx, file)
	if h.Host == Gemini {
		h.dir = f.geminiDir(path, h.dirHash)
	}
	return !h.subagent && f.Belongs(h.dir)
}

// geminiDir is where a session of Gemini CLI ran. Its transcript has only a hash of that folder.
func (f Finder) geminiDir(path, dirHash string) string {
	if dirHash == fmt.Sprintf("%x", sha256.Sum256([]byte(f.Root))) {
		return f.Root
	}
	marker, _ := os.ReadFile(filepath.Join(path, "..", "..", ".project_root")) // without it, the folder is unknown
	return strings.TrimSpace(string(marker))
}

package host

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Move says that a variable, when set, puts Path at Below inside the folder that it names.
type Move struct{ Path, Variable, Below string }

func commonMoves() []Move {
	return []Move{
		{Path: "~/.config", Variable: "XDG_CONFIG_HOME"},
		{Path: "~/AppData/Roaming", Variable: "APPDATA"},
	}
}

// AbsoluteMoves gives NAME=folder for each move by a relative path, for a process that starts in another folder.
func AbsoluteMoves(getenv func(string) string) (variables []string) {
	moves := commonMoves()
	for _, h := range All() {
		moves = append(moves, h.Moves...)
	}
	for _, move := range moves {
		folder := getenv(move.Variable)
		if folder == "" || filepath.IsAbs(folder) || strings.HasPrefix(folder, "~") {
			continue
		}
		if abs, err := filepath.Abs(folder); err == nil {
			variables = append(variables, move.Variable+"="+abs)
		}
	}
	return variables
}

// IsUser reports whether a host's path is one of the user's, rather than of a project.
func IsUser(path string) bool { return strings.HasPrefix(path, "~/") }

// UserPath is where one of the host's "~/" paths really is.
func (h Host) UserPath(path, userHome string, getenv func(string) string) string {
	for _, move := range slices.Concat(h.Moves, commonMoves()) {
		if rest, ok := strings.CutPrefix(path+"/", move.Path+"/"); ok && getenv(move.Variable) != "" {
			path = getenv(move.Variable) + "/" + move.Below + "/" + rest
			break
		}
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(userHome, rest)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// appData is where desktop programs keep their settings.
func appData() string {
	if runtime.GOOS == "darwin" {
		return "~/Library/Application Support"
	}
	return dotConfig()
}

// dotConfig is that folder for the programs that treat macOS like Linux.
func dotConfig() string {
	if runtime.GOOS == "windows" {
		return "~/AppData/Roaming"
	}
	return "~/.config"
}

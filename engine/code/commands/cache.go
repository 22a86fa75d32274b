package commands

import (
	"encoding/json"
	"os"
	"path/filepath"

	"mesh/engine/code/cache"
	"mesh/engine/stamp"
)

// stamped is a file or folder as it was when it was read.
type stamped struct {
	Path  string
	Stamp stamp.Stamp
}

// answerFile is where an answer is kept, in the work tree's folder of the cache.
const answerFile = "commands.json"

// answer holds for as long as its stamps do.
type answer struct {
	Stamps   []stamped
	Commands []Command
}

// Find gives the commands of the work tree at root, tests first. It keeps them under home, unless that is "".
func Find(root, home string) []Command {
	if home == "" {
		return find(root).Commands
	}
	folder := cache.For(home, root)
	if kept := keptAnswer(folder); kept.holds() {
		return kept.Commands
	}
	fresh := find(root)
	_ = fresh.keep(folder) // the next call reads the files again
	return fresh.Commands
}

// keptAnswer is empty if there is none, or if another process is still writing it.
func keptAnswer(folder cache.Folder) answer {
	content, err := os.ReadFile(filepath.Join(folder.Dir, answerFile))
	if err != nil {
		return answer{}
	}
	var kept answer
	if err := json.Unmarshal(content, &kept); err != nil {
		return answer{}
	}
	return kept
}

func (a answer) holds() bool {
	touched := stamp.Touched(a.Stamps, func(s stamped) (string, stamp.Stamp) { return s.Path, s.Stamp })
	return len(a.Stamps) > 0 && len(touched) == 0
}

func (a answer) keep(folder cache.Folder) error {
	content, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return folder.WriteFile(answerFile, content)
}

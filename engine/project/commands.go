package project

import (
	"path/filepath"

	"mesh/engine/code/commands"
)

// Commands gives those that build, test and lint a place, as its files are now. It is quick enough for a hook.
func (xs *Indexes) Commands(place Place) []commands.Command {
	if place.Root == "" {
		return nil
	}
	home := ""
	if codeDir := xs.dirOf(place); codeDir != "" {
		home = filepath.Join(filepath.Dir(codeDir), "commands")
	}
	return commands.Find(place.Root, home)
}
